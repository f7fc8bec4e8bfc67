package org.ladle.incremental;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/**
 * What one load must know of another's table, from {@code ladle_tables}: its history columns, its
 * sequence, its null row, and whether it has been given placeholders.
 */
final class TableNotes {
  static final String PLACEHOLDERS = "placeholders";
  static final String NULL_ROW = "null_row:";

  private static final String OWN = "ladle_tables";
  private static final String LOADED = "loaded";

  private final TableName table;
  private final Map<String, String> notes = new TreeMap<>();

  private TableNotes(TableName table) {
    this.table = table;
  }

  static TableNotes read(Session session, TableName table) {
    TableNotes read = new TableNotes(table);
    TableName own = table.sibling(OWN);
    if (session.catalog().exists(own)) {
      session.query(
          "SELECT format_version, property, value FROM " + own.sql() + read.where(session),
          row -> {
            OwnTables.requireFormat(own, row.getInt(1));
            read.notes.put(row.getString(2), row.getString(3));
            return row.getString(2);
          });
    }
    return read;
  }

  /** Makes sure that notes on this table have a place. */
  static void prepare(Session session, TableName table) {
    OwnTables.ensure(
        session,
        table.sibling(OWN),
        "format_version integer NOT NULL, table_name NAME, property NAME, value text NOT NULL, PRIMARY KEY (table_name, property)");
  }

  Optional<String> get(String property) {
    return Optional.ofNullable(notes.get(property));
  }

  /** The values of the properties with this prefix, under the rest of their names. */
  Map<String, String> under(String prefix) {
    Map<String, String> found = new LinkedHashMap<>();
    notes.forEach(
        (property, value) -> {
          if (property.startsWith(prefix)) {
            found.put(property.substring(prefix.length()), value);
          }
        });
    return found;
  }

  /** Whether the table's own load has said what its columns mean. */
  boolean describesLoad() {
    return notes.containsKey(LOADED);
  }

  /** Replaces what the table's own load has noted before. */
  void describeLoad(Session session, Map<String, String> description) {
    Map<String, String> now = new TreeMap<>(notes);
    now.keySet()
        .removeIf(property -> !property.equals(PLACEHOLDERS) && !property.startsWith(NULL_ROW));
    if (!description.isEmpty()) {
      now.putAll(description);
      now.put(LOADED, "Y");
    }
    store(session, now);
  }

  void add(Session session, Map<String, String> more) {
    Map<String, String> now = new TreeMap<>(notes);
    now.putAll(more);
    store(session, now);
  }

  /** Forgets an earlier table of the same name. */
  void clear(Session session) {
    store(session, Collections.emptyMap());
  }

  private void store(Session session, Map<String, String> now) {
    if (now.equals(notes)) {
      return;
    }
    TableName own = table.sibling(OWN);
    prepare(session, table);
    session.execute("DELETE FROM " + own.sql() + where(session));
    now.forEach(
        (property, value) ->
            session.execute(
                String.format(
                    "INSERT INTO %s (format_version, table_name, property, value) VALUES (%s, %s) ",
                    own.sql(),
                    OwnTables.FORMAT_VERSION,
                    Sql.list(
                        Arrays.asList(table.name(), property, value),
                        session.dialect()::literal))));
    notes.clear();
    notes.putAll(now);
  }

  private String where(Session session) {
    return " WHERE table_name = " + session.dialect().literal(table.name());
  }
}
