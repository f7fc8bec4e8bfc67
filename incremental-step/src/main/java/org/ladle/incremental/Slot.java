package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.incremental.Choices.OnChange;

/** One column of the staging table: a value on its way from a field to a column. */
final class Slot {
  /** Its name in the staging table, and in everything that is made from that. */
  final String sql;

  /** The column whose type it has: the target's, a dimension's, or one that only Ladle sees. */
  final Column column;

  /** The field that fills it, unless it is a constant or looked up. */
  final Optional<Column> field;

  final Optional<String> constant;

  /** How it is written to the target's column; {@code OMIT} where it is not. */
  final OnChange onChange;

  /** What makes the field's text fit the column, where their types differ. */
  final Optional<Conversion> conversion;

  Slot(
      String sql,
      Column column,
      Optional<Column> field,
      Optional<String> constant,
      OnChange onChange,
      Optional<Conversion> conversion) {
    this.sql = sql;
    this.column = column;
    this.field = field;
    this.constant = constant;
    this.onChange = onChange;
    this.conversion = conversion;
  }

  /** A slot of Ladle's own work, which no field fills. */
  static Slot internal(String sql, Column column) {
    return new Slot(
        sql, column, Optional.empty(), Optional.empty(), OnChange.OMIT, Optional.empty());
  }

  /** Such slots for a table's columns, if it has all of them. */
  static Optional<List<Slot>> ofColumns(Table table, List<String> names, String prefix) {
    List<Slot> slots = new ArrayList<>();
    for (String name : names) {
      table.column(name).ifPresent(column -> slots.add(internal(prefix + slots.size(), column)));
    }
    return Optional.of(slots).filter(found -> found.size() == names.size());
  }

  /** The same value in another column. */
  Slot in(Column other) {
    return internal(sql, other);
  }

  boolean isLoaded() {
    return onChange != OnChange.OMIT;
  }

  boolean isLookedUp() {
    return !field.isPresent() && !constant.isPresent();
  }

  /** The name that users know it by. */
  String label() {
    return field.orElse(column).name();
  }

  /** Its value in the relation of this alias. */
  String of(String alias) {
    return alias + "." + sql;
  }

  /** Whether its value moves between a type with a zone and one without. */
  boolean crossesZones() {
    Family from = field.orElse(column).type().family();
    Family to = column.type().family();
    return from != to && (from == Family.TIMESTAMPTZ || to == Family.TIMESTAMPTZ);
  }

  /** Whether a column may take different texts for equal. */
  static boolean mayFoldCase(Column column) {
    ColumnType type = column.type();
    return type.family() == Family.TEXT
        && (type.dialect().isMySql()
            || !type.isBuiltIn()
            || !column.definition().equals(type.sql()));
  }

  /** Whether two rows differ in these slots by so much as a bit. */
  static String differ(
      List<Slot> slots, Function<Slot, String> left, Function<Slot, String> right) {
    return slots.isEmpty() ? "false" : Statements.of(slots.get(0)).differ(slots, left, right);
  }

  static String differ(List<Slot> slots, String leftAlias, String rightAlias) {
    return differ(slots, slot -> slot.of(leftAlias), slot -> slot.of(rightAlias));
  }

  static String list(Collection<Slot> slots, String alias) {
    return Sql.list(slots, slot -> slot.of(alias));
  }

  static String names(Collection<Slot> slots) {
    return Sql.list(slots, slot -> slot.sql);
  }

  static List<Slot> where(Collection<Slot> slots, Predicate<Slot> test) {
    return slots.stream().filter(test).collect(toList());
  }
}
