package org.ladle.incremental;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.ladle.core.setting.Declared;
import org.ladle.database.Check;
import org.ladle.database.Column;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/** The statements for PostgreSQL. Nothing that they make outlives the transaction. */
final class PostgresStatements extends Statements {
  /** The end of a plan's line that expects under a thousand rows. */
  private static final Pattern FEW_ROWS = Pattern.compile(" rows=\\d{1,3} width=\\d+\\)$");

  @Override
  List<Declared> unsupported() {
    return Collections.emptyList();
  }

  @Override
  void begin(Session session, TableName target) {
    // Joins of a whole delivery go to disk several times over with the default of 4 MB.
    session.execute(
        "SELECT set_config('work_mem', '64MB', true) WHERE pg_size_bytes(current_setting('work_mem')) < 64 << 20;"
            + " SET LOCAL client_min_messages = warning");
  }

  /** An advisory lock needs no right, works before the table exists, and leaves vacuum alone. */
  @Override
  void lock(Session session, TableName table, boolean exclusive) {
    session.execute(
        "SELECT pg_advisory_xact_lock"
            + (exclusive ? "(" : "_shared(")
            + OwnTables.lockId(table).getMostSignificantBits()
            + ")");
  }

  @Override
  void createTemporary(Session session, String table, String columns, List<Slot> keys) {
    session.execute("CREATE TEMPORARY TABLE " + table + " (" + columns + ") ON COMMIT DROP");
  }

  @Override
  long materialize(Session session, String table, String query, List<Slot> keys) {
    session.execute("DROP TABLE IF EXISTS pg_temp." + table);
    return session.update("CREATE TEMPORARY TABLE " + table + " ON COMMIT DROP AS " + query);
  }

  @Override
  void analyze(Session session, String table, String columns) {
    // A small sample tells a join all that it needs.
    session.execute(
        "SET LOCAL default_statistics_target = 10; ANALYZE "
            + table
            + (columns.isEmpty() ? "" : " (" + columns + ")"));
  }

  @Override
  String again(Session session, String table, List<Slot> keys) {
    return table;
  }

  /** Where statistics are stale, the planner might else compare each row with each. */
  @Override
  <T> T hashed(Session session, Supplier<T> statement) {
    return session.avoiding("enable_nestloop", statement);
  }

  @Override
  boolean seemsSmall(Session session, String rows) {
    String plan = session.text("EXPLAIN SELECT FROM " + rows + " r").orElse("");
    return FEW_ROWS.matcher(plan).find();
  }

  /**
   * A large hash is slow to build. Once it outgrows its memory it is joined in batches, each of
   * which writes all over the table. A table that lies in the order of its key is better merged.
   */
  @Override
  <T> T inOnePass(Session session, TableName table, Column key, Supplier<T> statement) {
    boolean merges =
        session.holds(
            String.format(
                "pg_relation_size('pg_temp.%s') > pg_size_bytes(current_setting('work_mem')) / 2"
                    + " AND EXISTS (SELECT FROM pg_stats WHERE (schemaname, tablename, attname) = (%s) AND abs(correlation) > 0.9)",
                Stage.ROWS,
                Sql.list(Arrays.asList(table.schema(), table.name(), key.name()), Sql::literal)));
    return merges ? session.avoiding("enable_hashjoin", statement) : statement.get();
  }

  @Override
  String matching(Load load, String rows, String isStaged, boolean indexed) {
    return rows;
  }

  @Override
  StageWriter stageWriter(Load load, Stage stage) {
    return new CopyStageWriter(load, stage);
  }

  @Override
  String differ(List<Slot> slots, Function<Slot, String> left, Function<Slot, String> right) {
    return "record_image_ne(" + row(slots, left) + ", " + row(slots, right) + ")";
  }

  private static String row(List<Slot> slots, Function<Slot, String> value) {
    return "ROW(" + Sql.list(slots, slot -> slot.column.type().cast(value.apply(slot))) + ")";
  }

  @Override
  String text(String expression) {
    return expression + "::text";
  }

  @Override
  String byCodePoint(String text) {
    // Without the cast, citext would ignore case under any collation.
    return "(CAST(" + text + " AS text) COLLATE \"C\")";
  }

  @Override
  String byContent(List<Slot> slots, String alias) {
    return byCodePoint("ROW(" + Slot.list(slots, alias) + ")::text") + " DESC";
  }

  @Override
  String direction(boolean ascending) {
    return ascending ? " NULLS FIRST" : " DESC NULLS LAST";
  }

  @Override
  String fence() {
    return " OFFSET 0";
  }

  @Override
  String passes(Check check, List<Slot> slots) {
    return "(SELECT "
        + check.condition()
        + " FROM (SELECT "
        + Sql.list(slots, slot -> slot.of("s") + " AS " + slot.column.sql())
        + ") r)";
  }

  @Override
  String overridingIdentity() {
    return " OVERRIDING SYSTEM VALUE";
  }

  @Override
  String update(TableName table, Map<Column, String> values, String source, String condition) {
    return String.format(
        "UPDATE %s t SET %s FROM %s s WHERE %s",
        table.sql(),
        Sql.list(values.entrySet(), v -> v.getKey().sql() + " = " + v.getValue()),
        source,
        condition);
  }

  @Override
  String delete(TableName table, String alias, Optional<String> using) {
    return "DELETE FROM "
        + table.sql()
        + " "
        + alias
        + using.map(other -> " USING " + other).orElse("");
  }

  @Override
  void checkConstraints(Session session) {
    session.execute("SET CONSTRAINTS ALL IMMEDIATE");
  }

  @Override
  String identity() {
    return "bigint GENERATED BY DEFAULT AS IDENTITY";
  }

  @Override
  String ownTable(TableName table, String columns) {
    return "CREATE TABLE "
        + table.sql()
        + " ("
        + columns.replace("NAME", "text").replace("MOMENT", "timestamptz")
        + ")";
  }
}
