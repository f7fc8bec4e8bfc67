package org.ladle.incremental;

import static java.util.stream.Collectors.joining;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.core.setting.Setting;
import org.ladle.database.Catalog;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/** The table {@code ladle_runs}: a row per transaction, and in it the next run's watermark. */
final class RunLog {
  /** How a run ended. */
  enum Status {
    LOADED,
    FAILED,
    STOPPED
  }

  /** What the last successful run of the same table, source id and scope has left. */
  static final class Last {
    final String signature;
    final Optional<String> watermark;
    final List<String> resumeKey;

    private Last(ResultSet row) throws SQLException {
      signature = row.getString(2);
      watermark = Optional.ofNullable(row.getString(3));
      resumeKey = Arrays.asList((String[]) row.getArray(4).getArray());
    }
  }

  private final Session session;
  private final Plan plan;
  private final TableName table;

  RunLog(Session session, Plan plan) {
    this.session = session;
    this.plan = plan;
    this.table = own(plan.target.name.schema());
  }

  static TableName own(String schema) {
    return new TableName(schema, "ladle_runs");
  }

  static String ddl(String schema) {
    String counts =
        new Counts()
            .named().keySet().stream().map(name -> "  " + name + " bigint,\n").collect(joining());
    return String.format(
        "CREATE TABLE %1$s (\n  run_id bigint GENERATED ALWAYS AS IDENTITY,\n  format_version integer NOT NULL,\n"
            + "  target_table text NOT NULL,\n  source_id text NOT NULL,\n  target_filter text NOT NULL,\n"
            + "  step_name text,\n  status text NOT NULL,\n  finished_at timestamptz NOT NULL,\n%2$s"
            + "  watermark_from text,\n  watermark_to text,\n  strategy text,\n  seconds double precision,\n"
            + "  token text NOT NULL,\n  signature text NOT NULL,\n  resume_key text[] NOT NULL,\n  error text,\n"
            + "  PRIMARY KEY (target_table, run_id)\n)",
        own(schema).sql(), counts);
  }

  /** Why runs could not be recorded in this schema, if they could not. */
  static Optional<String> check(Session session, String schema) {
    TableName table = own(schema);
    String rights =
        new Catalog(session).exists(table)
            ? Sql.all(
                Arrays.asList("'SELECT'", "'INSERT'"),
                right -> "has_table_privilege(" + table.regclass() + ", " + right + ")")
            : "has_schema_privilege(" + Sql.literal(schema) + ", 'CREATE')";
    return session.holds(rights) ? Optional.empty() : Optional.of(TEXT.get("own.no_rights", table));
  }

  /** Creates the table in a transaction of its own, so that no other load waits for a long one. */
  void prepare() {
    session.begin(Session.Mode.WRITE, plan.lockTimeoutSeconds);
    OwnTables.ensure(session, table, ddl(table.schema()));
    session.commit();
  }

  Optional<Last> last() {
    if (!new Catalog(session).exists(table)) {
      return Optional.empty();
    }
    String sql =
        String.format(
            "SELECT format_version, signature, watermark_to, resume_key%s AND source_id = %s AND target_filter = %s ORDER BY run_id DESC LIMIT 1",
            loads(), Sql.literal(sourceId()), Sql.literal(plan.target.filter.orElse("")));
    return session
        .query(
            sql,
            row -> {
              OwnTables.requireFormat(table, row.getInt(1));
              return new Last(row);
            })
        .stream()
        .findAny();
  }

  /** Whether Ladle has loaded this table before, in whatever scope. */
  boolean hasAny() {
    return new Catalog(session).exists(table) && session.holds("EXISTS (SELECT" + loads() + ")");
  }

  /** Whether this transaction has been committed. */
  boolean has(Outcome outcome) {
    return session.holds(
        "EXISTS (SELECT" + loads() + " AND token = " + Sql.literal(outcome.token) + ")");
  }

  void recordLoad(Outcome outcome) {
    Map<String, String> row = new LinkedHashMap<>();
    outcome.counts.named().forEach((name, count) -> row.put(name, count.toString()));
    row.put("watermark_from", Sql.literal(outcome.watermarkFrom.orElse(null)));
    row.put("watermark_to", Sql.literal(outcome.watermarkTo.orElse(null)));
    row.put("strategy", Sql.literal(Setting.stored(outcome.strategy)));
    record(row, Status.LOADED, outcome, outcome.resumeKey);
  }

  void recordFailure(RuntimeException failure, Outcome outcome) {
    Map<String, String> row = new LinkedHashMap<>();
    row.put("error", Sql.literal(LadleException.describe(failure).replace('\0', '\uFFFD')));
    record(
        row,
        failure instanceof StoppedException ? Status.STOPPED : Status.FAILED,
        outcome,
        Collections.emptyList());
  }

  private void record(
      Map<String, String> row, Status status, Outcome outcome, List<String> resumeKey) {
    row.put("format_version", Integer.toString(OwnTables.FORMAT_VERSION));
    row.put("target_table", Sql.literal(plan.target.name.name()));
    row.put("source_id", Sql.literal(sourceId()));
    row.put("target_filter", Sql.literal(plan.target.filter.orElse("")));
    row.put("step_name", Sql.literal(plan.stepName));
    row.put("status", Sql.literal(Setting.stored(status)));
    row.put("finished_at", "clock_timestamp()");
    row.put("seconds", Double.toString(outcome.seconds()));
    row.put("token", Sql.literal(outcome.token));
    row.put("signature", Sql.literal(plan.signature()));
    row.put("resume_key", "ARRAY[" + Sql.list(resumeKey, Sql::literal) + "]::text[]");
    session.execute(
        String.format(
            "INSERT INTO %s (%s) VALUES (%s)",
            table.sql(), String.join(", ", row.keySet()), String.join(", ", row.values())));
  }

  private String loads() {
    return " FROM "
        + table.sql()
        + " WHERE status = 'loaded' AND target_table = "
        + Sql.literal(plan.target.name.name());
  }

  private String sourceId() {
    return plan.shape.sourceId().flatMap(slot -> slot.constant).orElse("");
  }
}
