package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.core.setting.Setting;
import org.ladle.database.CopyLine;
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
      resumeKey =
          Optional.ofNullable(row.getString(4))
              .map(
                  line ->
                      CopyLine.cells(line.getBytes(StandardCharsets.UTF_8)).stream()
                          .map(String::valueOf)
                          .collect(toList()))
              .orElse(Collections.emptyList());
    }
  }

  private final Session session;
  private final Plan plan;
  private final TableName table;

  RunLog(Session session, Plan plan) {
    this.session = session;
    this.plan = plan;
    this.table = own(plan.target.name);
  }

  /** The log for loads of this table. */
  static TableName own(TableName target) {
    return target.sibling("ladle_runs");
  }

  private String columns() {
    return "run_id "
        + Statements.of(session.dialect()).identity()
        + ", format_version integer NOT NULL, target_table NAME NOT NULL, source_id text NOT NULL, target_filter text NOT NULL,"
        + " step_name text, status text NOT NULL, finished_at MOMENT NOT NULL, "
        + Sql.list(new Counts().named().keySet(), name -> name + " bigint")
        + ", watermark_from text, watermark_to text, strategy text, seconds double precision, token text NOT NULL,"
        + " signature text NOT NULL, resume_key text, error text, PRIMARY KEY (target_table, run_id)";
  }

  /** Why runs could not be recorded in this schema, if they could not. */
  static Optional<String> check(Session session, TableName target) {
    if (!session.dialect().isPostgres()) {
      return Optional.empty();
    }
    TableName table = own(target);
    String rights =
        session.catalog().exists(table)
            ? Sql.all(
                Arrays.asList("'SELECT'", "'INSERT'"),
                right -> "has_table_privilege(" + table.regclass() + ", " + right + ")")
            : "has_schema_privilege(" + Sql.literal(table.schema()) + ", 'CREATE')";
    return session.holds(rights) ? Optional.empty() : Optional.of(TEXT.get("own.no_rights", table));
  }

  /** Creates the table in a transaction of its own, so that no other load waits for a long one. */
  void prepare() {
    session.begin(Session.Mode.WRITE, plan.lockTimeoutSeconds);
    OwnTables.ensure(session, table, columns());
    if (plan.keepsNullRow) {
      // In MySQL, creating it later would commit half a load.
      TableNotes.prepare(session, plan.target.name);
    }
    session.commit();
  }

  Optional<Last> last() {
    if (!session.catalog().exists(table)) {
      return Optional.empty();
    }
    String sql =
        String.format(
            "SELECT format_version, signature, watermark_to, resume_key%s AND source_id = %s AND target_filter = %s ORDER BY run_id DESC LIMIT 1",
            loads(), literal(sourceId()), literal(plan.target.filter.orElse("")));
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
    return session.catalog().exists(table) && session.holds("EXISTS (SELECT 1" + loads() + ")");
  }

  /** Whether this transaction has been committed. */
  boolean has(Outcome outcome) {
    return session.holds(
        "EXISTS (SELECT 1" + loads() + " AND token = " + literal(outcome.token) + ")");
  }

  void recordLoad(Outcome outcome) {
    Map<String, String> row = new LinkedHashMap<>();
    outcome.counts.named().forEach((name, count) -> row.put(name, count.toString()));
    row.put("watermark_from", literal(outcome.watermarkFrom.orElse(null)));
    row.put("watermark_to", literal(outcome.watermarkTo.orElse(null)));
    row.put("strategy", literal(Setting.stored(outcome.strategy)));
    record(row, Status.LOADED, outcome, outcome.resumeKey);
  }

  void recordFailure(RuntimeException failure, Outcome outcome) {
    Map<String, String> row = new LinkedHashMap<>();
    row.put(
        "error",
        Encoding.literal(session, LadleException.describe(failure).replace('\0', '\uFFFD')));
    record(
        row,
        failure instanceof StoppedException ? Status.STOPPED : Status.FAILED,
        outcome,
        Collections.emptyList());
  }

  private void record(
      Map<String, String> row, Status status, Outcome outcome, List<String> resumeKey) {
    row.put("format_version", Integer.toString(OwnTables.FORMAT_VERSION));
    row.put("target_table", literal(plan.target.name.name()));
    row.put("source_id", literal(sourceId()));
    row.put("target_filter", literal(plan.target.filter.orElse("")));
    row.put("step_name", Encoding.literal(session, plan.stepName));
    row.put("status", literal(Setting.stored(status)));
    row.put("finished_at", session.dialect().isPostgres() ? "clock_timestamp()" : "now(6)");
    row.put("seconds", Double.toString(outcome.seconds()));
    row.put("token", literal(outcome.token));
    row.put("signature", literal(plan.signature()));
    if (!resumeKey.isEmpty()) {
      CopyLine line = new CopyLine();
      resumeKey.forEach(line::add);
      row.put("resume_key", literal(new String(line.toBytes(), StandardCharsets.UTF_8)));
    }
    session.execute(
        String.format(
            "INSERT INTO %s (%s) VALUES (%s)",
            table.sql(), String.join(", ", row.keySet()), String.join(", ", row.values())));
  }

  private String loads() {
    return " FROM "
        + table.sql()
        + " WHERE status = 'loaded' AND target_table = "
        + literal(plan.target.name.name());
  }

  private String sourceId() {
    return plan.shape.sourceId().flatMap(slot -> slot.constant).orElse("");
  }

  private String literal(@Nullable String text) {
    return text == null ? "NULL" : session.dialect().literal(text);
  }
}
