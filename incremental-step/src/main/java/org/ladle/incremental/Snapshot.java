package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.step.RunContext;
import org.ladle.database.Column;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Session;
import org.ladle.database.Table;

/** The source at one moment. Everything that a run reads comes from it. */
final class Snapshot implements AutoCloseable {
  private static final Duration BLIND_LOOK_BACK = Duration.ofMinutes(15);

  /** Rounding and ordinary drift between clocks are no reason to warn. */
  private static final Duration FUTURE_TOLERANCE = Duration.ofMinutes(1);

  final Source source;
  final Session session;

  /** The source's clock just after the snapshot was taken. */
  final Instant now;

  private final RunContext context;
  private final OpenTransactions open;

  private Snapshot(Source source, Session session, RunContext context) {
    this.source = source;
    this.session = session;
    this.context = context;
    session.begin(Session.Mode.SNAPSHOT, source.lockTimeoutSeconds);
    open = new OpenTransactions(session);
    session.rollback();
    session.begin(Session.Mode.SNAPSHOT, source.lockTimeoutSeconds);
    Zones.use(session, source.zone);
    // To an older snapshot, a table that has been truncated and filled again looks empty.
    source
        .incoming
        .table
        .filter(Table::isTable)
        .ifPresent(
            table ->
                session.attempt(
                    () -> session.execute("LOCK " + table.name().sql() + " IN ACCESS SHARE MODE"),
                    "42501"));
    now = OpenTransactions.instant(session, "SELECT clock_timestamp()");
  }

  static Snapshot take(Source source, RunContext context) {
    Session session = Session.open(source.connector, context);
    try {
      return new Snapshot(source, session, context);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** The condition for the rows to read: the period, or those at or past a watermark. */
  String condition(OptionalLong from) {
    if (source.period.isPresent() || !from.isPresent()) {
      return source.period.orElse("true");
    }
    Column field = source.watermark.get();
    String newer = field.sql() + " >= " + source.scale().get().literal(from.getAsLong());
    return field.isNotNull() ? newer : "(" + newer + " OR " + field.sql() + " IS NULL)";
  }

  /** Fails if the settings forbid a NULL that one of these rows has. */
  void requireTimestamps(String condition, List<String> keyFields) {
    for (Column field : source.neverNull) {
      Optional<String> row =
          example(condition + " AND " + field.sql() + " IS NULL", keyFields, field);
      if (row.isPresent()) {
        throw new LadleException(TEXT.get("timestamp.null", row.get(), field.name()));
      }
    }
  }

  /** Where the next run must begin after one that has read from here. */
  OptionalLong next(OptionalLong from, List<String> keyFields) {
    Scale scale = source.scale().get();
    Column field = source.watermark.get();
    String future =
        scale.isTime()
            ? field.sql() + " > " + scale.literal(scale.at(now.plus(FUTURE_TOLERANCE)))
            : "false";
    String sql =
        String.format(
            "SELECT max(%s) FILTER (WHERE %s), count(*) FILTER (WHERE %s)%s",
            field.sql(), scale.plausible(field.sql(), now), future, source.from(condition(from)));
    List<@Nullable String> found =
        session.query(sql, row -> Arrays.asList(row.getString(1), row.getString(2))).get(0);
    String newest = found.get(0);
    if (!"0".equals(found.get(1))) {
      context.warn(
          TEXT.get(
              "timestamp.future",
              found.get(1),
              field.name(),
              example(future, keyFields, field).orElse("")));
    }
    return newest == null ? from : OptionalLong.of(scale.parse(newest) - reach(scale));
  }

  /** How far to look back where nothing is known of the transactions that were open. */
  long blindReach(Scale scale) {
    return reachFrom(now, scale);
  }

  private long reach(Scale scale) {
    if (source.lookBack.amount.isPresent()) {
      return blindReach(scale);
    }
    if (open.blindSpot.isPresent()) {
      context.log(TEXT.get("look_back.blind", TEXT.get(open.blindSpot.get())));
      return reachFrom(open.since, scale);
    }
    return scale.reach(open.since, now) + scale.unit();
  }

  private long reachFrom(Instant start, Scale scale) {
    OptionalLong amount = source.lookBack.amount;
    if (!scale.isTime()) {
      return amount.orElse(0);
    }
    Duration fallback = scale.type.family() == Family.DATE ? Duration.ofDays(1) : BLIND_LOOK_BACK;
    return scale.reach(
        start.minus(amount.isPresent() ? Duration.ofSeconds(amount.getAsLong()) : fallback), now);
  }

  /** One row that meets a condition, by its key and one more field. */
  private Optional<String> example(String condition, List<String> keyFields, Column field) {
    Set<Column> shown = new LinkedHashSet<>();
    keyFields.forEach(name -> source.incoming.find(name).ifPresent(shown::add));
    shown.add(field);
    return session.text(
        "SELECT "
            + Shape.named(shown, Column::name, Column::sql)
            + source.from(condition)
            + " LIMIT 1");
  }

  @Override
  public void close() {
    session.close();
  }
}
