package org.ladle.incremental;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.ladle.core.setting.Declared;
import org.ladle.database.Check;
import org.ladle.database.Column;
import org.ladle.database.Dialect;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/**
 * The statements in which targets differ. What only PostgreSQL can do is written where it is used.
 */
abstract class Statements {
  /** The statements for a dialect that {@link #canLoad}. */
  static Statements of(Dialect dialect) {
    return dialect.isMySql() ? new MySqlStatements() : new PostgresStatements();
  }

  static Statements of(Slot slot) {
    return of(slot.column.type().dialect());
  }

  static boolean canLoad(Dialect dialect) {
    return dialect.isPostgres() || dialect.isMySql();
  }

  /** The settings that this kind of target lacks. */
  abstract List<Declared> unsupported();

  /** Readies a transaction that has just begun for a load into this table. */
  abstract void begin(Session session, TableName target);

  /** Waits for other runs that use the table, and holds them off until this one ends. */
  abstract void lock(Session session, TableName table, boolean exclusive);

  /**
   * Creates a temporary table.
   *
   * @param keys the slots that it will be joined by
   */
  abstract void createTemporary(Session session, String table, String columns, List<Slot> keys);

  /** Fills a temporary table from a query, in place of an earlier one, and gives its rows. */
  abstract long materialize(Session session, String table, String query, List<Slot> keys);

  /** Gives the planner what it needs to know of these columns of a temporary table, or of all. */
  abstract void analyze(Session session, String table, String columns);

  /** A name by which one statement can read a temporary table for a second time. */
  abstract String again(Session session, String table, List<Slot> keys);

  /** Runs a statement whose joins have no index on the target's side, in linear time. */
  abstract <T> T hashed(Session session, Supplier<T> statement);

  /** Whether the planner takes a table or subquery for so small that an index is not worth it. */
  abstract boolean seemsSmall(Session session, String rows);

  /** Runs a statement that joins the staged rows to a table which has an index on this key. */
  abstract <T> T inOnePass(Session session, TableName table, Column key, Supplier<T> statement);

  /** The target's rows, or at least those for which, as {@code t}, a condition holds. */
  abstract String matching(Load load, String rows, String isStaged, boolean indexed);

  abstract StageWriter stageWriter(Load load, Stage stage);

  /** Whether two rows differ in these slots by so much as a bit: 1.0 is not 1.00, NaN is NaN. */
  abstract String differ(
      List<Slot> slots, Function<Slot, String> left, Function<Slot, String> right);

  abstract String text(String expression);

  /** Text that compares by code point. */
  abstract String byCodePoint(String text);

  /** The ORDER BY terms that order any rows by their content. */
  abstract String byContent(List<Slot> slots, String alias);

  /** What follows an ORDER BY term for this direction, with NULL as the lowest value. */
  abstract String direction(boolean ascending);

  /** What ends a subquery whose expressions must be worked out only once. */
  abstract String fence();

  /** A CHECK constraint's condition for the delta's row {@code s}. */
  abstract String passes(Check check, List<Slot> slots);

  /** An INSERT of these expressions; FROM and WHERE may follow. */
  final String insert(TableName table, Map<Column, String> values) {
    return String.format(
        "INSERT INTO %s (%s)%s SELECT %s",
        table.sql(),
        Sql.list(values.keySet(), Column::sql),
        overridingIdentity(),
        String.join(", ", values.values()));
  }

  /** What lets an INSERT fill a column that numbers itself. */
  abstract String overridingIdentity();

  /** An UPDATE of the table's rows {@code t} from those rows {@code s} that they join. */
  abstract String update(
      TableName table, Map<Column, String> values, String source, String condition);

  /** A DELETE of the table's rows of this alias. Further tables to join, or nothing, may follow. */
  abstract String delete(TableName table, String alias, Optional<String> using);

  /** Makes deferred constraints speak now, while their rows can still be found. */
  abstract void checkConstraints(Session session);

  /** The definition of a column that numbers itself. */
  abstract String identity();

  /**
   * The statement that creates one of Ladle's own tables. In the columns, {@code NAME} and {@code
   * MOMENT} stand for the types of an indexed text and of a point in time.
   */
  abstract String ownTable(TableName table, String columns);

  /** An expression that lists values under their names, such as {@code id=7}. */
  final <T> String named(
      Dialect dialect, Collection<T> items, Function<T, String> name, Function<T, String> value) {
    return "concat_ws(', ', "
        + Sql.list(
            items,
            item ->
                "concat("
                    + dialect.literal(name.apply(item) + "=")
                    + ", coalesce("
                    + text(value.apply(item))
                    + ", 'NULL'))")
        + ")";
  }
}
