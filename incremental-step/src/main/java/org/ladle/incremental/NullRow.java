package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.NULL_ROW_KEY;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.DatabaseException;
import org.ladle.database.ForeignKey;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.TableName;

/** The row of a dimension that facts point at when they have no other. */
final class NullRow {
  /** The columns that tell it from all other rows, with their values as text. */
  private final Map<Column, String> key;

  private NullRow(Map<Column, String> key) {
    this.key = key;
  }

  /** The null row that some load has given this table. */
  static Optional<NullRow> noted(Table table, TableNotes notes) {
    Map<Column, String> key = new LinkedHashMap<>();
    notes
        .under(TableNotes.NULL_ROW)
        .forEach((name, value) -> table.column(name).ifPresent(column -> key.put(column, value)));
    return key.isEmpty() ? Optional.empty() : Optional.of(new NullRow(key));
  }

  /** The null row that a load's settings give its own target. */
  static Optional<NullRow> planned(Plan plan) {
    if (plan.managed.surrogate.isPresent()) {
      return Optional.of(
          keyed(Collections.singletonList(plan.managed.surrogate.get()), plan.nullRowKey));
    }
    List<Column> keys =
        plan.shape.businessKeys().stream().map(slot -> slot.column).collect(toList());
    return plan.keepsNullRow && !keys.isEmpty()
        ? Optional.of(keyed(keys, plan.nullRowKey))
        : Optional.empty();
  }

  /** A null row with one value in all these columns, or with a listed value in each. */
  static NullRow keyed(List<Column> columns, String values) {
    List<String> texts =
        columns.size() == 1
            ? Collections.singletonList(values)
            : LoadSettings.listed(values, Collections.emptyList());
    if (texts.size() != 1 && texts.size() != columns.size()) {
      throw new LadleException(
          TEXT.get("null_row.counts", values, Sql.list(columns, Column::name)));
    }
    Map<Column, String> key = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      key.put(columns.get(i), fitted(texts.get(i % texts.size()), columns.get(i).type()));
    }
    return new NullRow(key);
  }

  /** The default key becomes the neutral value in a type that has no -1, such as uuid. */
  private static String fitted(String text, ColumnType type) {
    boolean holdsIt =
        type.family().isNumber() || (type.family() == Family.TEXT && type.length().orElse(2) >= 2);
    return holdsIt || !text.equals(NULL_ROW_KEY.defaultText())
        ? text
        : BlankRows.neutralText(type).orElse(text);
  }

  /** Whether the table's row of this alias is the null row. */
  String is(String alias) {
    return Sql.all(key.keySet(), column -> alias + "." + column.sql() + " = " + value(column));
  }

  /** Whether a staged row has the null row's key; false where that key is not loaded. */
  String isClaimedBy(Shape shape, String alias) {
    return Sql.all(
        key.keySet(),
        column ->
            shape
                .filling(column.name())
                .map(slot -> slot.of(alias) + " = " + value(column))
                .orElse("false"));
  }

  /** Its value in a column that facts may point at. */
  String value(Column column) {
    String text =
        key.entrySet().stream()
            .filter(entry -> entry.getKey().name().equals(column.name()))
            .map(Map.Entry::getValue)
            .findAny()
            .orElse(fitted(NULL_ROW_KEY.defaultText(), column.type()));
    return column.type().literal(text);
  }

  /** The values of its key, for a check that the columns can hold them. */
  String values() {
    return Sql.list(key.keySet(), this::value);
  }

  /** Its value in a column as the table has it, or else as it would be made. */
  String stored(TableName table, Column column) {
    return String.format(
        "coalesce((SELECT n.%s FROM %s n WHERE %s LIMIT 1), %s)",
        column.sql(), table.sql(), is("n"), value(column));
  }

  /**
   * Makes the row unless it is there.
   *
   * @param source the source id column and its value, where each source has a null row of its own
   */
  void ensure(Rehearsal writer, Table table, Optional<Slot> source) {
    ensure(writer, table, source, new HashSet<>());
  }

  private void ensure(
      Rehearsal writer, Table table, Optional<Slot> source, Set<TableName> underWay) {
    Session session = writer.session;
    Map<String, String> given = new LinkedHashMap<>();
    key.keySet().forEach(column -> given.put(column.name(), value(column)));
    source.ifPresent(
        id -> given.put(id.column.name(), id.column.type().literal(id.constant.get())));
    String identity =
        Sql.all(given.entrySet(), e -> table.name().quote(e.getKey()) + " = " + e.getValue());
    BooleanSupplier exists =
        () ->
            session.holds(
                "EXISTS (SELECT 1 FROM "
                    + writer.rows(table.name())
                    + " n WHERE "
                    + identity
                    + ")");
    if (!underWay.add(table.name()) || exists.getAsBoolean()) {
      return;
    }
    if (!writer.dry) {
      // Loads of several fact tables may want the same row at the same time.
      Statements.of(session.dialect())
          .lock(session, table.name().sibling(table.name().name() + " null row"), true);
    }
    if (exists.getAsBoolean()) {
      return;
    }
    TableNotes notes = TableNotes.read(session, table.name());
    BlankRows blanks = new BlankRows(session, table);
    pointAtNullRows(writer, blanks, given, underWay);
    for (Column column : table.columns()) {
      if (isAlsoKey(column, blanks)) {
        given.putIfAbsent(column.name(), value(column));
      }
    }
    Versions.of(session, table, notes)
        .ifPresent(
            v ->
                v.values(v.start(), v.end(), "1")
                    .forEach((column, value) -> given.put(column.name(), value)));
    String insert = writer.insert(table, blanks.values(given), column -> false);
    Optional<DatabaseException> refusal =
        session.attempt(() -> session.execute(insert), "22", "23");
    if (refusal.isPresent()) {
      throw new LadleException(
          TEXT.get("null_row.refused", table.name(), refusal.get().getMessage()), refusal.get());
    }
    ReadBack.requireCount(table.name(), exists.getAsBoolean() ? 1 : 0, 1);
    if (!writer.dry) {
      key.forEach((column, text) -> notes.put(session, TableNotes.NULL_ROW + column.name(), text));
    }
  }

  /** Facts point at the column, or a neutral value in it could be a real row's. */
  private static boolean isAlsoKey(Column column, BlankRows blanks) {
    Table table = blanks.table;
    boolean referenced =
        blanks.foreignKeys.stream()
            .anyMatch(
                key -> key.to().equals(table.name()) && key.referenced().contains(column.name()));
    boolean unique =
        column.isNotNull()
            && table.indexes().stream()
                .anyMatch(index -> index.isUnique() && index.columns().contains(column.name()));
    return column.origin() != Column.Default.GENERATED
        && (referenced || (unique && column.type().family().isNumber()));
  }

  /** Gives a blank row's mandatory references the null rows of the tables that they point at. */
  static void pointAtNullRows(
      Rehearsal writer, BlankRows blanks, Map<String, String> given, Set<TableName> underWay) {
    Session session = writer.session;
    for (ForeignKey reference : blanks.mandatoryReferences()) {
      if (given.keySet().containsAll(reference.columns())) {
        continue;
      }
      Table parent = session.catalog().table(reference.to());
      List<Column> referenced =
          reference.referenced().stream().map(name -> parent.column(name).get()).collect(toList());
      NullRow row =
          noted(parent, TableNotes.read(session, parent.name()))
              .orElseGet(() -> keyed(referenced, NULL_ROW_KEY.defaultText()));
      row.ensure(writer, parent, Optional.empty(), underWay);
      for (int i = 0; i < referenced.size(); i++) {
        String own = reference.isSelfReference() ? given.get(referenced.get(i).name()) : null;
        given.putIfAbsent(
            reference.columns().get(i),
            own != null ? own : row.stored(parent.name(), referenced.get(i)));
      }
    }
  }
}
