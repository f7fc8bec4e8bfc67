package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.step.RunContext;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ServerZone;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableFiles;

/** The source at one moment. Everything that a run reads comes from it. */
final class Snapshot implements AutoCloseable {
  /** Applications stamp a row before its transaction begins, and by clocks of their own. */
  private static final long LEAST_LOOK_BACK_SECONDS = 15 * 60;

  /** Rounding and ordinary drift between clocks are no reason to warn. */
  private static final Duration FUTURE_TOLERANCE = Duration.ofMinutes(1);

  final Source source;
  final Session session;

  /** The source's clock as the snapshot was taken. */
  final Instant now;

  private final RunContext context;

  /** What a PostgreSQL source has told of its open transactions. */
  private final Optional<OpenTransactions> open;

  private Snapshot(Source source, Session session, RunContext context) {
    this.source = source;
    this.session = session;
    this.context = context;
    begin();
    if (session.dialect().isPostgres()) {
      open = Optional.of(new OpenTransactions(session));
      now =
          TableFiles.pin(
              session,
              source.from(Source.ALL),
              () -> {
                begin();
                return OpenTransactions.instant(session, "SELECT clock_timestamp()");
              });
    } else {
      open = Optional.empty();
      // In MySQL this waits for the tables and holds them, and comes before the snapshot.
      session.execute("SELECT 1" + source.from(Source.NONE));
      now = Instant.now();
    }
  }

  private void begin() {
    session.begin(Session.Mode.SNAPSHOT, source.lockTimeoutSeconds).useZone(source.zone);
    session.refuseRowSecurity(!source.allowsRowSecurity);
  }

  static Snapshot take(Source source, RunContext context) {
    Session session = Session.openAny(source.connector, context);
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
      return source.period.orElse(Source.ALL);
    }
    Column field = source.watermark.get();
    String newer =
        source.dialect.comparable(field) + " >= " + source.scale().get().literal(from.getAsLong());
    String unset = source.dialect.isUnset(field);
    return unset.equals(Source.NONE) ? newer : "(" + newer + " OR " + unset + ")";
  }

  /** Streams the fields of the rows that FROM and WHERE give. */
  long copy(List<Column> fields, String rows, Consumer<byte[]> lines) {
    session.takeZeroDates();
    long count = Rows.copy(session, fields, Column::sql, rows, lines);
    long zeroDates = session.takeZeroDates();
    if (zeroDates > 0) {
      context.warn(TEXT.get("value.zero_dates", zeroDates));
    }
    return count;
  }

  List<@Nullable String> first(List<Column> fields, String rows) {
    return Rows.first(session, fields, Column::sql, rows);
  }

  /** Fails if the settings forbid a NULL that one of these rows has. */
  void requireTimestamps(String condition, List<String> keyFields) {
    for (Column field : source.neverNull) {
      Optional<String> row =
          example(condition + " AND " + source.dialect.isUnset(field), keyFields, field);
      if (row.isPresent()) {
        throw new LadleException(TEXT.get("timestamp.null", row.get(), field.name()));
      }
    }
  }

  /** Where the next run must begin after one that has read from here. */
  OptionalLong next(OptionalLong from, List<String> keyFields) {
    Scale scale = source.scale().get();
    Column field = source.watermark.get();
    String value = source.dialect.comparable(field);
    String future =
        scale.isTime()
            ? value + " > " + scale.literal(scale.highest(now.plus(FUTURE_TOLERANCE)))
            : Source.NONE;
    String plausible = scale.plausible(value, now);
    String rows = source.from(condition(from));
    // An index answers each question without a scan. Without one, one pass answers both.
    boolean indexed =
        source.dialect.isPostgres()
            && source
                .incoming
                .table
                .filter(table -> table.isIndexedOn(Collections.singletonList(field.name())))
                .isPresent();
    String highest =
        indexed
            ? "(SELECT max(" + value + ")" + rows + " AND " + plausible + ")"
            : "max(CASE WHEN " + plausible + " THEN " + value + " END)";
    String ahead =
        indexed
            ? "(SELECT count(*)" + rows + " AND " + future + ")"
            : "count(CASE WHEN " + future + " THEN 1 END)";
    List<@Nullable String> found =
        Rows.first(
            session,
            Arrays.asList(field, new Column("future", ColumnType.BIGINT, true)),
            column -> column.equals(field) ? highest : ahead,
            indexed ? "" : rows);
    OptionalLong newest = scale.parse(found.get(0));
    if (!"0".equals(found.get(1))) {
      context.warn(
          TEXT.get(
              "timestamp.future",
              found.get(1),
              field.name(),
              example(future, keyFields, field).orElse("")));
    }
    if (!newest.isPresent()) {
      return from;
    }
    logBlindSpots(scale);
    return OptionalLong.of(behind(newest.getAsLong()));
  }

  /** The lowest value that a row can have which the source commits after one of this value. */
  long behind(long newest) {
    Scale scale = source.scale().get();
    OptionalLong amount = source.lookBack.amount;
    if (!scale.isTime()) {
      return newest - amount.orElse(0);
    }
    Instant start = amount.isPresent() ? now : open.map(known -> known.since).orElse(now);
    return scale.behind(newest, start.minusSeconds(lookBackSeconds()), now);
  }

  private long lookBackSeconds() {
    return source.lookBack.amount.orElse(LEAST_LOOK_BACK_SECONDS);
  }

  private void logBlindSpots(Scale scale) {
    Optional<String> blindSpot =
        open.map(known -> known.blindSpot).orElse(Optional.of("look_back.blind.product"));
    if (blindSpot.isPresent() && !source.lookBack.amount.isPresent()) {
      context.log(TEXT.get("look_back.blind", TEXT.get(blindSpot.get(), source.dialect.product())));
    }
    if (scale.inAnyZone) {
      context.log(ServerZone.unknownToWatermark(session.name(), source.watermark.get().name()));
    }
  }

  /** One row that meets a condition, by its key and one more field. */
  private Optional<String> example(String condition, List<String> keyFields, Column field) {
    Set<Column> shown = new LinkedHashSet<>();
    keyFields.forEach(name -> source.incoming.find(name).ifPresent(shown::add));
    shown.add(field);
    List<Column> columns = new ArrayList<>(shown);
    List<@Nullable String> cells =
        first(columns, source.from(condition) + " ORDER BY 1" + source.dialect.rowAfter(0));
    return cells.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Sql.list(
                columns,
                c -> c.name() + "=" + Objects.toString(cells.get(columns.indexOf(c)), "NULL")));
  }

  @Override
  public void close() {
    session.close();
  }
}
