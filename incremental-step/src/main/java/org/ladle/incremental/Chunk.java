package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.Dialect;
import org.ladle.database.Sql;

/** One range of keys of a first load. Rows with NULL in the key go with the last. */
final class Chunk {
  final String condition;

  /** Its highest key; empty for the last chunk. */
  final List<String> lastKey;

  Chunk(Snapshot snapshot, List<Column> key, List<String> after, int rows) {
    Dialect dialect = snapshot.session.dialect();
    String whole = Sql.all(key, column -> "NOT (" + dialect.isUnset(column) + ")");
    String ahead = after.isEmpty() ? whole : whole + " AND " + compare(key, ">", ">", after);
    String order = " ORDER BY " + Sql.list(key, Column::sql) + dialect.rowAfter(rows - 1);
    List<String> found =
        snapshot.first(key, snapshot.source.from(ahead) + order).stream()
            .map(String::valueOf)
            .collect(toList());
    // A key that its own text does not reach, such as MySQL's float, would come up for ever.
    lastKey = found.equals(after) ? Collections.emptyList() : found;
    condition =
        lastKey.isEmpty()
            ? "(" + ahead + " OR NOT " + whole + ")"
            : ahead + " AND " + compare(key, "<", "<=", lastKey);
  }

  /** Compares keys column by column. Only PostgreSQL takes a row for that, and uses its index. */
  private static String compare(
      List<Column> key, String strictly, String operator, List<String> values) {
    List<String> literals =
        IntStream.range(0, key.size())
            .mapToObj(i -> literal(key.get(i).type(), values.get(i)))
            .collect(toList());
    if (key.get(0).type().dialect().isPostgres()) {
      return "("
          + Sql.list(key, Column::sql)
          + ") "
          + operator
          + " ("
          + String.join(", ", literals)
          + ")";
    }
    int last = key.size() - 1;
    String condition = key.get(last).sql() + " " + operator + " " + literals.get(last);
    for (int i = last - 1; i >= 0; i--) {
      condition =
          String.format(
              "(%1$s %2$s %3$s OR (%1$s = %3$s AND %4$s))",
              key.get(i).sql(), strictly, literals.get(i), condition);
    }
    return condition;
  }

  /** Where types are only hints, a time is the text that was stored, in whatever spelling. */
  private static String literal(ColumnType type, String value) {
    return type.family().isCalendar() && !type.dialect().enforcesTypes()
        ? type.dialect().literal(value)
        : type.literal(value);
  }
}
