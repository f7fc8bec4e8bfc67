package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.ForeignKey;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;

/** Rows that hold a key and nothing else: the null row, and placeholders. */
final class BlankRows {
  private static final Map<String, String> NEUTRAL_BY_NAME = new HashMap<>();

  static {
    NEUTRAL_BY_NAME.put("uuid", "00000000-0000-0000-0000-000000000000");
    Stream.of("json", "jsonb").forEach(name -> NEUTRAL_BY_NAME.put(name, "{}"));
    Stream.of("inet", "cidr").forEach(name -> NEUTRAL_BY_NAME.put(name, "0.0.0.0"));
    Stream.of("interval", "money").forEach(name -> NEUTRAL_BY_NAME.put(name, "0"));
    Stream.of("tsvector", "xml", "varbit", "hstore").forEach(name -> NEUTRAL_BY_NAME.put(name, ""));
  }

  final Table table;
  final List<ForeignKey> foreignKeys;

  BlankRows(Session session, Table table) {
    this.table = table;
    this.foreignKeys = session.catalog().foreignKeys(table.name());
  }

  /** What stands for "nothing" in a type. */
  static Optional<String> neutralText(ColumnType type) {
    Family family = type.family();
    if (family.isNumber() || family == Family.BOOLEAN) {
      return Optional.of("0");
    }
    if (family.isCalendar() || family == Family.TIME) {
      return Optional.of("1900-01-01 00:00:00+00");
    }
    if (family == Family.TEXT || family == Family.BINARY) {
      return Optional.of("");
    }
    return Optional.ofNullable(
        type.isArray() ? "{}" : type.isRange() ? "empty" : NEUTRAL_BY_NAME.get(type.name()));
  }

  /** The references to other rows that a new row cannot leave NULL. */
  List<ForeignKey> mandatoryReferences() {
    return foreignKeys.stream()
        .filter(
            key ->
                key.from().equals(table.name())
                    && key.columns().stream().allMatch(name -> column(name).isNotNull()))
        .collect(toList());
  }

  /**
   * An INSERT's values: those given, by column name, and NULL or a neutral one elsewhere. A column
   * that is unique and has a default, such as a surrogate key, is left to it.
   */
  Map<Column, String> values(Map<String, String> given) {
    Map<Column, String> values = new LinkedHashMap<>();
    for (Column column : table.columns()) {
      if (given.containsKey(column.name())) {
        values.put(column, given.get(column.name()));
      } else if (column.origin() != Column.Default.GENERATED && !numbersItself(column)) {
        values.put(
            column,
            blank(column)
                .orElseThrow(
                    () ->
                        new LadleException(
                            TEXT.get(
                                "null_row.no_neutral",
                                table.name(),
                                column.name(),
                                column.type()))));
      }
    }
    return values;
  }

  /** Whether a row still has, in these columns, what {@link #values} gave it; true for none. */
  String isBlank(List<Column> columns, String alias) {
    Set<String> pointing = new HashSet<>();
    mandatoryReferences().forEach(key -> pointing.addAll(key.columns()));
    List<Column> telling =
        columns.stream()
            .filter(c -> !pointing.contains(c.name()) && !numbersItself(c) && blank(c).isPresent())
            .collect(toList());
    return Sql.all(
        telling,
        c -> alias + "." + c.sql() + "::text IS NOT DISTINCT FROM " + blank(c).get() + "::text");
  }

  Column column(String name) {
    return table
        .column(name)
        .orElseThrow(
            () ->
                new LadleException(
                    TEXT.get(
                        "column.missing",
                        name,
                        table.name(),
                        String.join(", ", table.columnNames()))));
  }

  private boolean numbersItself(Column column) {
    return column.origin() != Column.Default.NONE
        && table.isUnique(Collections.singleton(column.name()));
  }

  private static Optional<String> blank(Column column) {
    ColumnType type = column.type();
    if (!column.isNotNull()) {
      return Optional.of(type.cast("NULL"));
    }
    if (type.dialect().isMySql()
        && (type.isEnum()
            || type.family() == Family.TIMESTAMPTZ
            || type.family() == Family.TIME
            || column.definition().equals("json"))) {
      // The first label, and the lowest values that these types take.
      return Optional.of(
          type.isEnum() ? "1" : type.family() == Family.TEXT ? "'{}'" : "'1970-01-02 00:00:00'");
    }
    return type.isEnum()
        ? Optional.of("enum_first(" + type.cast("NULL") + ")")
        : neutralText(type).map(type::literal);
  }
}
