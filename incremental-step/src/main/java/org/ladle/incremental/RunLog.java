package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.core.setting.Setting;
import org.ladle.database.Session;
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
    final Optional<String> rowsBehind;

    private Last(ResultSet row) throws SQLException {
      signature = row.getString(2);
      watermark = Optional.ofNullable(row.getString(3));
      resumeKey =
          Optional.ofNullable(row.getString(4)).map(Stored::texts).orElse(Collections.emptyList());
      rowsBehind = Optional.ofNullable(row.getString(5));
    }
  }

  private final Session session;
  private final Plan plan;
  private final TableName table;

  RunLog(Session session, Plan plan) {
    this.session = session;
    this.plan = plan;
    this.table = RunTable.of(plan.target.name);
  }

  Optional<Last> last() {
    return RunTable.rows(session, table)
        .flatMap(
            rows ->
                session
                    .query(
                        "SELECT format_version, signature, watermark_to, resume_key, rows_behind"
                            + loads(rows)
                            + " AND "
                            + sameScope()
                            + " ORDER BY run_id DESC LIMIT 1",
                        row -> {
                          OwnTables.requireFormat(table, row.getInt(1));
                          return new Last(row);
                        })
                    .stream()
                    .findAny());
  }

  /**
   * Fails if a load from another source has inserted rows that this one may take for its own. Once
   * this load has compared all keys, whatever was inserted before is in its source too. A run of
   * format 1 is known only by its step's name.
   */
  void refuseOtherLoads(long missing) {
    Optional<String> rows = RunTable.rows(session, table);
    if (!rows.isPresent()) {
      return;
    }
    String signature = literal(Signature.ofSource(plan));
    String mine =
        String.format(
            "coalesce(source_signature = %s, step_name = %s)",
            signature, Encoding.literal(session, plan.stepName));
    long compared =
        session.number(
            String.format(
                "SELECT max(run_id)%s AND %s AND %s AND (all_keys OR format_version = 1)",
                loads(rows.get()), sameScope(), mine));
    String others =
        String.format(
            "SELECT step_name, coalesce(source_name, '?'), run_id, coalesce(source_signature, '')%s"
                + " AND run_id > %s AND inserted > 0 AND NOT %s%s%s ORDER BY run_id DESC LIMIT 1",
            loads(rows.get()),
            compared,
            mine,
            sourceId().isEmpty() ? "" : " AND source_id = " + literal(sourceId()),
            plan.target.filter.map(f -> " AND target_filter = " + literal(f)).orElse(""));
    session.query(
        others,
        row -> {
          String adoption =
              String.format(
                  "UPDATE %s SET source_signature = %s WHERE target_table = %s AND coalesce(source_signature, '') = %s",
                  table.sql(),
                  signature,
                  literal(plan.target.name.name()),
                  literal(row.getString(4)));
          throw new LadleException(
              TEXT.get(
                  "deletes.other_load",
                  missing,
                  plan.target.name,
                  row.getString(1),
                  row.getString(2),
                  row.getString(3),
                  adoption));
        });
  }

  /** Whether this transaction has been committed. */
  boolean has(Outcome outcome) {
    return session.holds(
        "EXISTS (SELECT 1" + loads(table.sql()) + " AND token = " + literal(outcome.token) + ")");
  }

  void recordLoad(Outcome outcome) {
    Map<String, String> row = new LinkedHashMap<>();
    outcome.counts.named().forEach((name, count) -> row.put(name, count.toString()));
    row.put("watermark_from", literal(outcome.watermarkFrom.orElse(null)));
    row.put("watermark_to", literal(outcome.watermarkTo.orElse(null)));
    row.put("strategy", literal(Setting.stored(outcome.strategy)));
    row.put("all_keys", Boolean.toString(outcome.comparedAllKeys));
    row.put("rows_behind", literal(outcome.rowsBehind.orElse(null)));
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
    row.put("signature", literal(Signature.ofLoad(plan)));
    row.put("source_signature", literal(Signature.ofSource(plan)));
    row.put("source_name", Encoding.literal(session, plan.sourceName));
    if (!resumeKey.isEmpty()) {
      row.put("resume_key", literal(Stored.line(resumeKey)));
    }
    session.execute(
        String.format(
            "INSERT INTO %s (%s) VALUES (%s)",
            table.sql(), String.join(", ", row.keySet()), String.join(", ", row.values())));
  }

  private String loads(String rows) {
    return " FROM "
        + rows
        + " WHERE status = 'loaded' AND target_table = "
        + literal(plan.target.name.name());
  }

  private String sameScope() {
    return String.format(
        "source_id = %s AND target_filter = %s",
        literal(sourceId()), literal(plan.target.filter.orElse("")));
  }

  private String sourceId() {
    return plan.shape.sourceId().flatMap(slot -> slot.constant).orElse("");
  }

  private String literal(@Nullable String text) {
    return text == null ? "NULL" : session.dialect().literal(text);
  }
}
