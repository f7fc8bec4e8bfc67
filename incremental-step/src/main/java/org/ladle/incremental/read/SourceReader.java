package org.ladle.incremental.read;

import static org.ladle.incremental.settings.LoadSettings.TEXT;

import java.math.BigDecimal;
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
import org.ladle.database.dialect.Database;
import org.ladle.database.dialect.SnapshotTime;
import org.ladle.database.schema.Column;
import org.ladle.database.sql.Sql;
import org.ladle.database.type.ColumnType;
import org.ladle.incremental.plan.NumberClock;
import org.ladle.incremental.plan.Source;
import org.ladle.incremental.plan.WatermarkScale;

/** One table or query in a {@link Snapshot}, and where its watermark may go from there. */
final class SourceReader {
  /** Applications stamp a row before its transaction begins, and by clocks of their own. */
  private static final long LEAST_LOOK_BACK_SECONDS = 15 * 60;

  /** Rounding and ordinary drift between clocks are no reason to warn. */
  private static final Duration FUTURE_TOLERANCE = Duration.ofMinutes(1);

  /**
   * Nothing tells how many numbers of a counter are still to be committed. The audit finds more.
   */
  private static final long COUNTER_LOOK_BACK = 10_000;

  private static final long YEAR_2000 = 946_684_800;
  private static final int FEW_ROWS = 100;

  final Source source;
  final Database db;

  /** The source's clock as the snapshot was taken. */
  final Instant now;

  /** The host's clock just before that. */
  final Instant taken;

  final RunContext context;

  private final SnapshotTime time;

  SourceReader(Source source, Database db, SnapshotTime time, Instant taken, RunContext context) {
    this.taken = taken;
    this.source = source;
    this.db = db;
    this.time = time;
    this.now = time.now;
    this.context = context;
  }

  /** The condition for the rows to read: the period, or those at or past a watermark. */
  String condition(OptionalLong from) {
    if (source.period.isPresent() || !from.isPresent()) {
      return source.period.orElse(Sql.ALL);
    }
    Column field = source.watermark.get();
    String newer =
        source.sql.comparable(field) + " >= " + source.watermarkLiteral(from.getAsLong());
    String unset = source.sql.isUnset(field);
    List<String> ways =
        new ArrayList<>(Arrays.asList(newer, unset, source.scale().get().isOffScale(field.sql())));
    ways.removeIf(Sql.NONE::equals);
    return ways.size() == 1 ? newer : Sql.any(ways, way -> way);
  }

  /** Streams the fields of the rows that FROM and WHERE give. */
  long copy(List<Column> fields, String rows, Consumer<byte[]> lines) {
    db.source().takeZeroDates();
    long count = db.stream(fields, Column::sql, rows, lines);
    long zeroDates = db.source().takeZeroDates();
    if (zeroDates > 0) {
      context.warn(TEXT.get("value.zero_dates", zeroDates));
    }
    return count;
  }

  List<@Nullable String> first(List<Column> fields, String rows) {
    return db.row(fields, Column::sql, rows);
  }

  /** Fails if the settings forbid a NULL that one of these rows has. */
  void requireTimestamps(String condition, List<String> keyFields) {
    for (Column field : source.neverNull) {
      Optional<String> row =
          example(condition + " AND " + source.sql.isUnset(field), keyFields, field);
      if (row.isPresent()) {
        throw new LadleException(TEXT.get("timestamp.null", row.get(), field.name()));
      }
    }
  }

  /** The highest value from here on that may move the watermark. It warns of higher ones. */
  OptionalLong highest(OptionalLong from, List<String> keyFields) {
    WatermarkScale scale = source.scale().get();
    Column field = source.watermark.get();
    String value = source.sql.comparable(field);
    String future =
        scale.isTime()
            ? value
                + " > "
                + source.watermarkLiteral(scale.highest(now.plus(FUTURE_TOLERANCE)))
                + (scale.isText() ? " AND NOT " + scale.isOffScale(value) : "")
            : Sql.NONE;
    String plausible = scale.plausible(source.sql, value, now);
    String rows = source.from(condition(from));
    // An index answers each question without a scan. Without one, one pass answers both.
    boolean indexed =
        db.optimizer().findsHighestByIndex()
            && source
                .incoming
                .table
                .filter(table -> table.isIndexedOn(Collections.singletonList(field.name())))
                .isPresent();
    String highest =
        indexed
            ? String.format(
                "(SELECT %s%s AND %s ORDER BY 1 DESC%s)",
                value, rows, plausible, source.sql.rowAfter(0))
            : "max(CASE WHEN " + plausible + " THEN " + value + " END)";
    String ahead =
        indexed
            ? "(SELECT count(*)" + rows + " AND " + future + ")"
            : "count(CASE WHEN " + future + " THEN 1 END)";
    List<@Nullable String> found =
        db.row(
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
    return newest.isPresent() && scale.isNumber() && source.readsByTimestamp
        ? withoutOtherUnits(newest.getAsLong(), rows, keyFields)
        : newest;
  }

  /**
   * A number of seconds since 1970 is a thousand times as high in milliseconds, and would leave all
   * later rows behind. So would a few that stand for the end of time.
   */
  private OptionalLong withoutOtherUnits(long newest, String rows, List<String> keyFields) {
    Column field = source.watermark.get();
    for (long unit = 1; unit <= 1_000_000; unit *= 1000) {
      long tomorrow = unit * now.plus(Duration.ofDays(1)).getEpochSecond();
      if (newest <= tomorrow) {
        break;
      }
      String usual = String.format("%s BETWEEN %s AND %s", field.sql(), unit * YEAR_2000, tomorrow);
      boolean otherUnit = newest / 100 > tomorrow;
      String odd = field.sql() + " > " + tomorrow;
      OptionalLong highest =
          source
              .scale()
              .get()
              .parse(
                  db.row(
                          Collections.singletonList(field),
                          column -> "max(" + column.sql() + ")",
                          rows + " AND " + usual)
                      .get(0));
      long count = highest.isPresent() ? db.count(rows + " AND " + odd) : 0;
      // Once they are the rule, the column has changed its unit, or is no clock.
      if (count > 0
          && (count <= FEW_ROWS || (otherUnit && count <= db.count(rows + " AND " + usual)))) {
        context.warn(
            TEXT.get(
                otherUnit ? "timestamp.other_unit" : "timestamp.future",
                count,
                field.name(),
                example(odd, keyFields, field).orElse("")));
        return highest;
      }
    }
    return OptionalLong.of(newest);
  }

  /** Where the next run must begin, given the highest value. */
  long next(long highest) {
    logBlindSpots(source.scale().get());
    OptionalLong open = db.source().firstOpenVersion(source.watermark.get());
    return Math.min(behind(highest), open.orElse(Long.MAX_VALUE));
  }

  /** Whether the source has more than so many rows. */
  boolean hasMoreThan(int rows) {
    return hasMoreThan(rows, source.from(Sql.ALL));
  }

  /** The same for those that FROM and WHERE give. */
  boolean hasMoreThan(int rows, String among) {
    return db.text("SELECT 1" + among + source.sql.anyOrder() + source.sql.rowAfter(rows))
        .isPresent();
  }

  /** The lowest value that a row can have which the source commits after one of this value. */
  long behind(long newest) {
    WatermarkScale scale = source.scale().get();
    OptionalLong amount = source.lookBack.amount;
    Instant since = (amount.isPresent() ? now : time.openSince).minusSeconds(lookBackSeconds());
    if (scale.isTime()) {
      return scale.behind(newest, since, now);
    }
    if (amount.isPresent()) {
      return newest - amount.getAsLong();
    }
    return NumberClock.of(BigDecimal.valueOf(newest))
        .filter(any -> scale.isNumber() && source.readsByTimestamp)
        .map(clock -> clock.before(newest, Duration.between(since, now)))
        .orElse(newest - COUNTER_LOOK_BACK);
  }

  private long lookBackSeconds() {
    return source.lookBack.amount.orElse(LEAST_LOOK_BACK_SECONDS);
  }

  private void logBlindSpots(WatermarkScale scale) {
    if (scale.isTime() && time.blindSpot.isPresent() && !source.lookBack.amount.isPresent()) {
      context.log(TEXT.get("look_back.blind", time.blindSpot.get()));
    }
    if (scale.inAnyZone && !scale.isText()) {
      context.log(TEXT.get("zone.unknown_to_watermark", db.name(), source.watermark.get().name()));
    }
  }

  /** One row that meets a condition, by its key and one more field. */
  private Optional<String> example(String condition, List<String> keyFields, Column field) {
    Set<Column> shown = new LinkedHashSet<>();
    keyFields.forEach(name -> source.incoming.find(name).ifPresent(shown::add));
    shown.add(field);
    List<Column> columns = new ArrayList<>(shown);
    List<@Nullable String> cells =
        first(columns, source.from(condition) + " ORDER BY 1" + source.sql.rowAfter(0));
    return cells.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Sql.list(
                columns,
                c -> c.name() + "=" + Objects.toString(cells.get(columns.indexOf(c)), "NULL")));
  }
}
