package org.ladle.incremental;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.ladle.core.step.RunContext;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Session;
import org.ladle.database.TableName;

/** One transaction on the target, and what all its parts share. */
final class Load {
  final Plan plan;
  final Shape shape;
  final Session session;
  final Statements sql;
  final ZoneId zone;
  final RunContext context;

  /** Whether it only counts. It then writes to nothing but temporary tables. */
  final boolean dry;

  final Outcome outcome;
  final Counts counts;
  final Rehearsal rehearsal;

  private final Map<String, Boolean> trusted = new HashMap<>();

  Load(Plan plan, Session session, RunContext context, Outcome outcome) {
    this.outcome = outcome;
    this.counts = outcome.counts;
    this.plan = plan;
    this.shape = plan.shape;
    this.session = session;
    this.sql = Statements.of(session.dialect());
    this.zone = plan.zone();
    this.context = context;
    this.dry = plan.isDry(context);
    this.rehearsal = new Rehearsal(session, dry);
  }

  void begin() {
    session.begin(Session.Mode.WRITE, plan.lockTimeoutSeconds).useZone(zone);
    sql.begin(session, plan.target.name);
  }

  /**
   * Fills a temporary table that has the key's slots, in place of an earlier one; gives its rows.
   */
  long materialize(String table, String query) {
    return sql.materialize(session, table, query, shape.keys);
  }

  TableName temporary(String table) {
    return new TableName(session.dialect(), "", table);
  }

  /** Replaces a temporary table in PostgreSQL by a query over it, and gives its rows. */
  long replace(String table, String query) {
    long rows = materialize("ladle_next", query);
    session.execute(
        "DROP TABLE pg_temp." + table + "; ALTER TABLE pg_temp.ladle_next RENAME TO " + table);
    sql.analyze(session, table, "");
    return rows;
  }

  /**
   * Whether the key's columns are PostgreSQL's integers, which are equal only if they are the same.
   */
  boolean hasIntegerKeys() {
    return session.dialect().isPostgres()
        && shape.businessKeys().stream()
            .allMatch(key -> key.column.type().family() == Family.INTEGER);
  }

  /** Runs a statement whose joins have no index on the target's side. */
  <T> T hashed(Supplier<T> statement) {
    return sql.hashed(session, statement);
  }

  /** Runs a statement that joins a table or subquery, which may have an index for that. */
  <T> T joining(String rows, boolean indexed, Supplier<T> statement) {
    return indexed && trustsPlanner(rows) ? statement.get() : hashed(statement);
  }

  /**
   * Whether the planner would use an index of a table or subquery. What seems small to it may have
   * stale statistics; if it is small indeed, hashing it costs nothing.
   */
  boolean trustsPlanner(String rows) {
    return trusted.computeIfAbsent(rows, any -> !sql.seemsSmall(session, rows));
  }
}
