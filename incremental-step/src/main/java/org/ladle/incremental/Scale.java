package org.ladle.incremental;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Times;

/**
 * A watermark column's values as numbers: integers as they are, times as microseconds since 1970,
 * where a zone-less time counts as if it were UTC.
 */
final class Scale {
  private static final long MICROS = 1_000_000;
  private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);

  /** Earlier times, and -infinity, give no watermark, so that arithmetic stays in range. */
  private static final long EARLIEST = micros(LocalDateTime.of(1000, 1, 1, 0, 0));

  final ColumnType type;
  private final ZoneId zone;

  Scale(ColumnType type, ZoneId zone) {
    this.type = type;
    this.zone = type.family() == Family.TIMESTAMPTZ ? ZoneOffset.UTC : zone;
  }

  static boolean suits(ColumnType type) {
    return type.family().isCalendar() || (type.family().isNumber() && type.scale().orElse(1) == 0);
  }

  boolean isTime() {
    return type.family().isCalendar();
  }

  /** The value of a text, unless there is none or it is no day of the calendar. */
  OptionalLong parse(@Nullable String text) {
    if (text == null) {
      return OptionalLong.empty();
    }
    if (!isTime()) {
      return OptionalLong.of(new BigDecimal(text).longValue());
    }
    return Times.parse(text)
        .map(time -> OptionalLong.of(micros(time.utc())))
        .orElse(OptionalLong.empty());
  }

  /** A time is rounded down where the column holds days. */
  String format(long value) {
    if (!isTime()) {
      return Long.toString(value);
    }
    LocalDateTime time = EPOCH.plus(value, ChronoUnit.MICROS);
    return type.family() == Family.DATE
        ? time.toLocalDate().toString()
        : Times.format(time, type.family() == Family.TIMESTAMPTZ ? "+00" : "");
  }

  /** A constant without the column's precision or range, which would round or refuse it. */
  String literal(long value) {
    return type.unlimited().literal(format(value));
  }

  /** A value of another column's scale, on this one. */
  long from(Scale other, long value) {
    return isTime() && !zone.equals(other.zone)
        ? at(EPOCH.plus(value, ChronoUnit.MICROS).atZone(other.zone).toInstant())
        : value;
  }

  /** The condition for a value that may become a watermark: one that is not in the future. */
  String plausible(String column, Instant now) {
    String low = literal(isTime() ? EARLIEST : Long.MIN_VALUE / 2);
    return column + " BETWEEN " + low + " AND " + literal(isTime() ? at(now) : Long.MAX_VALUE);
  }

  /** What a row would be stamped with at this instant. */
  long at(Instant instant) {
    return micros(LocalDateTime.ofInstant(instant, zone));
  }

  /**
   * How far below a stamp made now another can lie that is made at or after {@code since}. Where
   * clocks are put back, that is more than the time between the two.
   */
  long reach(Instant since, Instant now) {
    long lowest = at(since);
    Instant horizon = now.plus(Duration.ofDays(1));
    ZoneOffsetTransition change = zone.getRules().nextTransition(since);
    while (change != null && change.getInstant().isBefore(horizon)) {
      lowest = Math.min(lowest, micros(change.getDateTimeAfter()));
      change = zone.getRules().nextTransition(change.getInstant());
    }
    return at(now) - lowest;
  }

  private static long micros(LocalDateTime time) {
    return time.toEpochSecond(ZoneOffset.UTC) * MICROS
        + time.toLocalTime().toNanoOfDay() / 1000 % MICROS;
  }
}
