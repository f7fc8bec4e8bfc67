package org.ladle.incremental;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.ladle.database.Column;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Session;
import org.ladle.database.Table;
import org.ladle.database.TableName;

/**
 * Adds null rows and placeholders to dimensions. A dry run on PostgreSQL puts them into temporary
 * stand-ins with the same constraints, and reads a dimension together with its stand-in.
 */
final class Rehearsal {
  final Session session;
  final boolean dry;
  private final Map<TableName, String> standIns = new HashMap<>();

  Rehearsal(Session session, boolean dry) {
    this.session = session;
    this.dry = dry;
  }

  /** A table's rows as they would be by now. */
  String rows(TableName table) {
    return standIn(table)
        .map(name -> "(TABLE " + table.sql() + " UNION ALL TABLE " + name + ")")
        .orElse(table.sql());
  }

  /** The table of the rows that a real run would have added. */
  Optional<String> standIn(TableName table) {
    return Optional.ofNullable(standIns.get(table));
  }

  /**
   * An INSERT of these expressions; FROM and WHERE may follow.
   *
   * @param drawn the columns that take their values from a sequence, which no dry run may move
   */
  String insert(Table table, Map<Column, String> values, Predicate<Column> drawn) {
    Statements sql = Statements.of(session.dialect());
    if (!dry) {
      return sql.insert(table.name(), values);
    }
    String standIn = standIns.computeIfAbsent(table.name(), this::create);
    Map<Column, String> invented = new LinkedHashMap<>(values);
    for (Column column : table.columns()) {
      boolean numbered = !values.containsKey(column) || drawn.test(column);
      if (numbered && column.origin() != Column.Default.GENERATED) {
        unused(table, column).ifPresent(value -> invented.put(column, value));
      }
    }
    return sql.insert(new TableName("pg_temp", standIn), invented);
  }

  private Optional<String> unused(Table table, Column column) {
    Family family = column.type().family();
    if (family.isNumber()) {
      return Optional.of(
          String.format(
              "(SELECT greatest(max(%s), 0) FROM %s r) + row_number() OVER ()",
              column.sql(), rows(table.name())));
    }
    return family == Family.TEXT
        ? Optional.of(column.type().cast("md5(random()::text)"))
        : Optional.empty();
  }

  private String create(TableName table) {
    String name = "ladle_stand_in_" + standIns.size();
    session.execute(
        String.format(
            "CREATE TEMPORARY TABLE %s (LIKE %s INCLUDING ALL EXCLUDING IDENTITY) ON COMMIT DROP",
            name, table.sql()));
    return name;
  }
}
