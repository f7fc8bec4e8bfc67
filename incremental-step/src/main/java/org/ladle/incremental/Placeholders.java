package org.ladle.incremental;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.TableName;

/**
 * The rows that lookups have put into a dimension, until its own load fills them. They are recorded
 * by the dimension's primary key, since a real row may look just like one.
 */
final class Placeholders {
  private final Load load;
  private final Session session;
  private final Target target;
  private final TableNotes notes;
  private Optional<List<Slot>> recordedBy = Optional.empty();
  private Optional<BlankRows> blanks = Optional.empty();

  /** Those in a load's own target. */
  Placeholders(Load load, Target target, TableNotes notes) {
    this.load = load;
    this.session = load.session;
    this.target = target;
    this.notes = notes;
    reread();
  }

  /** Looks again, after the load's own lookups may have made some. */
  void reread() {
    recordedBy = target.table.flatMap(table -> recordedBy(session, table));
    boolean any =
        recordedBy.isPresent()
            || areUnrecorded()
            || load.rehearsal.standIn(target.name).isPresent();
    blanks = target.table.filter(table -> any).map(table -> new BlankRows(session, table));
  }

  boolean exist() {
    return blanks.isPresent();
  }

  /** Whether the target's row of this alias is one. */
  String is(String row) {
    if (!exist()) {
      return "false";
    }
    List<String> records = new ArrayList<>();
    recordedBy.ifPresent(slots -> records.add(isIn(name(target.name).sql(), slots, row)));
    load.rehearsal
        .standIn(target.name)
        .ifPresent(standIn -> records.add(isIn(standIn, load.shape.keys, row)));
    return "("
        + looksBlank(row)
        + (areUnrecorded() ? "" : " AND " + Sql.any(records, r -> r))
        + ")";
  }

  /** Whether a lookup has made the row of this alias, whatever it looks like. */
  String isRecorded(String row) {
    return recordedBy.map(slots -> isIn(name(target.name).sql(), slots, row)).orElse("false");
  }

  /** Records those of format 1 by their looks, and strikes off those that the source has. */
  void settle(Stage stage) {
    if (exist() && areUnrecorded()) {
      Table table = target.table.get();
      recordedBy = Optional.of(ensure(session, table, load.shape.keyColumns()));
      String columns = Sql.list(recordedBy.get(), slot -> slot.column.sql());
      session.execute(
          String.format(
              "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s t WHERE %4$s",
              name(target.name).sql(), columns, target.name.sql(), looksBlank("t")));
      notes.remove(session, TableNotes.UNRECORDED_PLACEHOLDERS::equals);
    }
    if (!recordedBy.isPresent()) {
      return;
    }
    Shape shape = load.shape;
    boolean sparesMarked = shape.marker.isPresent() && !load.plan.managed.versions.isPresent();
    String filled =
        String.format(
            "DELETE FROM %s p USING %s t, %s s WHERE %s AND %s AND (NOT %s OR NOT (%s OR %s))",
            name(target.name).sql(),
            target.name.sql(),
            sparesMarked ? stage.newest() : stage.good(),
            same(recordedBy.get(), "p", "t"),
            new KeyMatch(session, stage.table, shape.keys).columns("t", "s"),
            looksBlank("t"),
            sparesMarked ? shape.marked("s") : "false",
            Slot.differ(shape.payload(), slot -> slot.of("s"), slot -> "t." + slot.column.sql()));
    load.hashed(() -> session.update(filled));
  }

  /** For a target that has been found empty, or has just been created. */
  void forget() {
    if (session.dialect().isPostgres() && session.catalog().exists(name(target.name))) {
      session.execute("DELETE FROM " + name(target.name).sql());
    }
  }

  /** An INSERT into a dimension, made to record its rows. */
  static String recording(Session session, Table dimension, Column key, String insert) {
    List<Slot> slots = ensure(session, dimension, Collections.singletonList(key.name()));
    return String.format(
        "WITH made AS (%1$s RETURNING %2$s) INSERT INTO %3$s (%2$s) TABLE made",
        insert, Sql.list(slots, slot -> slot.column.sql()), name(dimension.name()).sql());
  }

  private boolean areUnrecorded() {
    return notes.get(TableNotes.UNRECORDED_PLACEHOLDERS).isPresent();
  }

  private String looksBlank(String row) {
    Table table = target.table.get();
    List<Column> loaded = new ArrayList<>();
    load.shape.payload().forEach(slot -> table.column(slot.column.name()).ifPresent(loaded::add));
    if (loaded.isEmpty() && areUnrecorded()) {
      // Nothing tells those of format 1 from real rows.
      return isRecorded(row);
    }
    return "("
        + blanks.get().isBlank(loaded, row)
        + load.plan
            .managed
            .versions
            .flatMap(versions -> versions.number)
            .flatMap(number -> table.column(number.name()))
            .map(number -> " AND coalesce(" + row + "." + number.sql() + ", 0) = 0")
            .orElse("")
        + ")";
  }

  private static String isIn(String table, List<Slot> slots, String row) {
    return "EXISTS (SELECT FROM " + table + " ladle_p WHERE " + same(slots, "ladle_p", row) + ")";
  }

  private static String same(List<Slot> slots, String left, String right) {
    return Sql.all(
        slots,
        slot -> {
          String one = left + "." + slot.column.sql();
          String other = right + "." + slot.column.sql();
          ColumnType type = slot.column.type();
          return slot.column.isNotNull() || slots.size() == 1
              ? one + " = " + other
              : Sql.equalOrBothNull(type.cast(one), type.cast(other));
        });
  }

  /** Makes the record's table, by the primary key or else by these columns; gives its columns. */
  private static List<Slot> ensure(Session session, Table dimension, List<String> key) {
    List<String> primary = dimension.primaryKey();
    List<Slot> slots =
        recordedBy(session, dimension).orElse(slots(dimension, primary.isEmpty() ? key : primary));
    new SideTable(
            session, name(dimension.name()), slots, Collections.emptyList(), !primary.isEmpty())
        .ensure();
    return slots;
  }

  private static Optional<List<Slot>> recordedBy(Session session, Table dimension) {
    TableName name = name(dimension.name());
    return session.dialect().isPostgres() && session.catalog().exists(name)
        ? Optional.of(slots(dimension, session.catalog().table(name).columnNames()))
            .filter(slots -> !slots.isEmpty())
        : Optional.empty();
  }

  private static List<Slot> slots(Table table, List<String> columns) {
    return Slot.ofColumns(table, columns, "p").orElse(Collections.emptyList());
  }

  private static TableName name(TableName dimension) {
    return SideTable.name("placeholders", dimension, Collections.emptyList());
  }
}
