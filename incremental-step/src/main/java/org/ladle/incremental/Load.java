package org.ladle.incremental;

import java.util.Map;
import java.util.function.Supplier;
import org.ladle.core.step.RunContext;
import org.ladle.database.Column;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/** One transaction on the target, and what all its parts share. */
final class Load {
  final Plan plan;
  final Shape shape;
  final Session session;
  final RunContext context;

  /** Whether it only counts. It then writes to nothing but temporary tables. */
  final boolean dry;

  final Outcome outcome;
  final Counts counts;

  Load(Plan plan, Session session, RunContext context, Outcome outcome) {
    this.outcome = outcome;
    this.counts = outcome.counts;
    this.plan = plan;
    this.shape = plan.shape;
    this.session = session;
    this.context = context;
    this.dry = plan.dryRun || context.isPreview();
  }

  void begin() {
    session.begin(Session.Mode.WRITE, plan.lockTimeoutSeconds);
    Zones.use(session, plan.zone());
    // Joins of a whole delivery go to disk several times over with the default of 4 MB.
    session.execute(
        "SELECT set_config('work_mem', '64MB', true) WHERE pg_size_bytes(current_setting('work_mem')) < 64 << 20;"
            + " SET LOCAL client_min_messages = warning");
  }

  /** Fills a temporary table from a query, in place of an earlier one, and gives its rows. */
  long materialize(String table, String query) {
    session.execute("DROP TABLE IF EXISTS " + table);
    return session.update("CREATE TEMPORARY TABLE " + table + " ON COMMIT DROP AS " + query);
  }

  /**
   * Runs a statement whose joins have no index to use. Where statistics are stale, the planner
   * might else compare each row with each.
   */
  <T> T hashed(Supplier<T> statement) {
    session.set("enable_nestloop", "off");
    T result = statement.get();
    session.execute("SET LOCAL enable_nestloop TO DEFAULT");
    return result;
  }

  /** The SET list of an UPDATE. */
  static String assignments(Map<Column, String> values) {
    return Sql.list(values.entrySet(), value -> value.getKey().sql() + " = " + value.getValue());
  }

  /** An INSERT of these expressions; FROM and WHERE may follow. */
  static String insert(TableName table, Map<Column, String> values) {
    return String.format(
        "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s",
        table.sql(), Sql.list(values.keySet(), Column::sql), String.join(", ", values.values()));
  }
}
