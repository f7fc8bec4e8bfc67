package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/**
 * What one load must know of another's table, from {@code ladle_tables}: its history columns, its
 * sequence, its null row, its lookups, and the facts that look it up.
 */
final class TableNotes {
  /** Format 1 noted only that a table has had placeholders, and not which rows they are. */
  static final String UNRECORDED_PLACEHOLDERS = "placeholders";

  static final String NULL_ROW = "null_row:";
  static final String LOOKUP = "lookup:";
  static final String LOOKED_UP_BY = "looked_up_by:";
  static final String VERSIONS_SEEN = "versions_seen:";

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

  /**
   * The tables, in all schemas whose notes the session may read, that have a property with this
   * prefix whose value may name another table. For PostgreSQL.
   */
  static List<TableName> mentioning(Session session, String prefix, TableName other) {
    List<TableName> places =
        session.query(
            "SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relname = "
                + Sql.literal(OWN)
                + " AND relkind = 'r' AND relpersistence <> 't' AND has_schema_privilege(n.oid, 'USAGE')"
                + " AND has_table_privilege(c.oid, 'SELECT') ORDER BY 1",
            row -> new TableName(row.getString(1), OWN));
    String name = Stored.line(Arrays.asList(other.schema(), other.name())).trim();
    List<TableName> tables = new ArrayList<>();
    for (TableName own : places) {
      tables.addAll(
          session.query(
              String.format(
                  "SELECT DISTINCT table_name FROM %s WHERE strpos(property, %s) = 1 AND strpos(value, %s) > 0 ORDER BY 1",
                  own.sql(), Sql.literal(prefix), Sql.literal(name)),
              row -> own.sibling(row.getString(1))));
    }
    return tables;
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

  /** Replaces the settings that the table's own load has noted before. */
  void describeLoad(Session session, Map<String, String> description) {
    Map<String, String> now = new TreeMap<>(description);
    if (!description.isEmpty()) {
      now.put(LOADED, "Y");
    }
    remove(
        session,
        property ->
            !property.contains(":")
                && !property.equals(UNRECORDED_PLACEHOLDERS)
                && !now.containsKey(property));
    now.forEach((property, value) -> put(session, property, value));
  }

  /** Forgets an earlier table of the same name. Its facts are still there. */
  void clear(Session session) {
    remove(session, property -> !property.startsWith(LOOKED_UP_BY));
  }

  /** Writes one note and no other, since several loads may be writing theirs. */
  void put(Session session, String property, String value) {
    if (value.equals(notes.get(property))) {
      return;
    }
    TableName own = table.sibling(OWN);
    try {
      prepare(session, table);
      remove(session, property::equals);
      session.execute(
          String.format(
              "INSERT INTO %s (format_version, table_name, property, value) VALUES (%s, %s)",
              own.sql(),
              OwnTables.FORMAT_VERSION,
              Sql.list(Arrays.asList(table.name(), property, value), session.dialect()::literal)));
    } catch (DatabaseException e) {
      throw OwnTables.explain(own, e);
    }
    notes.put(property, value);
  }

  void remove(Session session, Predicate<String> properties) {
    for (String property : notes.keySet().stream().filter(properties).collect(toList())) {
      session.execute(removal(session, property));
      notes.remove(property);
    }
  }

  /** The statement that removes a note. */
  String removal(Session session, String property) {
    return String.format(
        "DELETE FROM %s%s AND property = %s",
        table.sibling(OWN).sql(), where(session), session.dialect().literal(property));
  }

  private String where(Session session) {
    return " WHERE table_name = " + session.dialect().literal(table.name());
  }
}
