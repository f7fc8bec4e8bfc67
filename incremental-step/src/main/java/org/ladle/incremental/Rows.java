package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ladle.database.Column;
import org.ladle.database.CopyLine;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/** Reads the columns of any database exactly, as COPY lines. */
final class Rows {
  private Rows() {}

  /**
   * Streams some columns.
   *
   * @param value the expression for each column, which has that column's type
   * @param rest what follows the select list
   */
  static long copy(
      Session session,
      List<Column> columns,
      Function<Column, String> value,
      String rest,
      Consumer<byte[]> lines) {
    return session.copyOut(
        select(columns, value) + rest, columns.stream().map(Column::type).collect(toList()), lines);
  }

  static String select(List<Column> columns, Function<Column, String> value) {
    return "SELECT "
        + Sql.list(
            columns,
            column -> column.type().dialect().readable(column.type(), value.apply(column)));
  }

  /** The cells of a result of one row; none if it has no row. */
  static List<@Nullable String> first(
      Session session, List<Column> columns, Function<Column, String> value, String rest) {
    List<@Nullable String> cells = new ArrayList<>();
    copy(session, columns, value, rest, line -> cells.addAll(CopyLine.cells(line)));
    return cells;
  }

  /** The slots of a temporary table, as columns that can be read. */
  static List<Column> of(List<Slot> slots) {
    return slots.stream()
        .map(slot -> new Column(slot.sql, slot.column.type(), false))
        .collect(toList());
  }
}
