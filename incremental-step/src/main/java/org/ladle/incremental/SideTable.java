package org.ladle.incremental;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ladle.database.Column;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.TableName;

/**
 * One of Ladle's tables beside a target, with rows about some of its keys. The columns have the
 * target's types, so that they join and compare as the target's do.
 */
final class SideTable {
  private static final int DIGEST_CHARACTERS = 8;

  final TableName name;
  private final Session session;
  private final List<Slot> keys;
  private final List<Slot> slots;
  private final boolean isIndexed;

  /**
   * Takes slots whose columns are this table's.
   *
   * @param others the columns besides the key, from {@link #own}
   * @param isIndexed whether an index on the target shows that the keys are short enough for one
   */
  SideTable(
      Session session, TableName name, List<Slot> keys, List<Slot> others, boolean isIndexed) {
    this.isIndexed = isIndexed;
    this.session = session;
    this.name = name;
    this.keys = keys;
    this.slots = new ArrayList<>(keys);
    slots.addAll(others);
  }

  /** The table of some kind for a load's keys. */
  static SideTable of(Session session, Plan plan, String kind, List<Slot> others) {
    List<String> key = plan.shape.keyColumns();
    return new SideTable(
        session,
        name(kind, plan.target.name, key),
        plan.shape.keys,
        others,
        plan.target.table.map(table -> table.isIndexedOn(key)).orElse(true));
  }

  /**
   * The name, such as {@code ladle_deleted_customer_1f0e3dad}. It is a stored format.
   *
   * @param purpose what tells it from others of its kind beside the same table, such as the key
   */
  static TableName name(String kind, TableName owner, List<String> purpose) {
    List<String> parts = new ArrayList<>(purpose);
    parts.add(0, owner.name());
    return owner.sibling(shortened("ladle_" + kind + "_" + owner.name(), parts));
  }

  /** The slot under a column's name that no key can have. */
  static Slot own(Slot slot) {
    String name = slot.column.name();
    return slot.in(slot.column.named(shortened("ladle_" + name, Collections.singletonList(name))));
  }

  private static String shortened(String start, List<String> parts) {
    String name = start;
    while (name.getBytes(StandardCharsets.UTF_8).length >= Limits.NAME_BYTES - DIGEST_CHARACTERS) {
      name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
    }
    return name + "_" + Stored.digest(parts).substring(0, DIGEST_CHARACTERS);
  }

  boolean exists() {
    return session.catalog().exists(name);
  }

  /** The rows under their slots' names; none while there is no table. */
  String rows() {
    Optional<Table> table =
        exists() ? Optional.of(session.catalog().table(name)) : Optional.empty();
    String values =
        Sql.list(
            slots,
            slot ->
                slot.column
                        .type()
                        .cast(table.flatMap(t -> stored(t, slot)).map(Column::sql).orElse("NULL"))
                    + " AS "
                    + slot.sql);
    return "(SELECT " + values + table.map(t -> " FROM " + name.sql()).orElse(" LIMIT 0") + ")";
  }

  /** Creates the table, or makes it follow a change of the target's types or of the settings. */
  void ensure() {
    boolean postgres = session.dialect().isPostgres();
    if (postgres && !exists()) {
      Statements.of(session.dialect()).lock(session, name, true);
    }
    if (!exists()) {
      define(
          String.format(
              postgres
                  ? "CREATE TABLE %s (%s)"
                  : "CREATE TABLE IF NOT EXISTS %s (%s) ENGINE = InnoDB",
              name.sql(),
              Sql.list(slots, SideTable::definition)));
      if (postgres && isIndexed) {
        define("CREATE INDEX ON " + name.sql() + " (" + Sql.list(keys, k -> k.column.sql()) + ")");
      }
      return;
    }
    Table table = session.catalog().table(name);
    for (Slot slot : slots) {
      Optional<Column> stored = stored(table, slot);
      Column wanted = slot.column;
      String alter = "ALTER TABLE " + name.sql();
      if (!stored.isPresent()) {
        define(alter + " ADD COLUMN " + definition(slot));
      } else if (!stored.get().type().sql().equals(wanted.type().sql())) {
        define(
            postgres
                ? String.format(
                    "%s ALTER %s TYPE %s USING %s",
                    alter, wanted.sql(), wanted.definition(), wanted.type().cast(wanted.sql()))
                : alter + " MODIFY " + definition(slot));
      }
    }
  }

  /** Adds the rows {@code s} that FROM and WHERE give. */
  long insert(String rows) {
    return session.update(
        Statements.of(session.dialect()).insert(name, Merge.values(slots)) + rows);
  }

  /** Removes the rows {@code t} that a row {@code s} of another table meets a condition with. */
  long delete(String table, String condition) {
    return session.update(
        Statements.of(session.dialect()).delete(name, "t", Optional.of(table + " s"))
            + " WHERE "
            + condition);
  }

  /** Forgets the rows about an earlier table of the target's name. */
  void clear() {
    if (exists()) {
      session.execute("DELETE FROM " + name.sql());
    }
  }

  private static Optional<Column> stored(Table table, Slot slot) {
    return table.columns().stream().filter(c -> c.name().equals(slot.column.name())).findAny();
  }

  private static String definition(Slot slot) {
    return slot.column.sql() + " " + slot.column.definition() + " NULL";
  }

  private void define(String statement) {
    try {
      session.execute(statement);
    } catch (DatabaseException e) {
      throw OwnTables.explain(name, e);
    }
  }
}
