package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.IntStream;
import org.ladle.database.Column;
import org.ladle.database.Sql;

/** One range of keys of a first load. Rows with NULL in the key go with the last. */
final class Chunk {
  final String condition;

  /** Its highest key; empty for the last chunk. */
  final List<String> lastKey;

  Chunk(Snapshot snapshot, List<Column> key, List<String> after, int rows) {
    String whole = Sql.all(key, column -> column.sql() + " IS NOT NULL");
    String ahead = after.isEmpty() ? whole : whole + " AND " + compare(key, ">", ">", after);
    String order =
        " ORDER BY " + Sql.list(key, Column::sql) + snapshot.session.dialect().rowAfter(rows - 1);
    lastKey =
        snapshot.first(key, snapshot.source.from(ahead) + order).stream()
            .map(String::valueOf)
            .collect(toList());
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
            .mapToObj(i -> key.get(i).type().literal(values.get(i)))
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
}
