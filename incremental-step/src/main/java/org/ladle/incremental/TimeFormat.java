package org.ladle.incremental;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.ladle.database.Times;

/** Reads times by a field's format, strictly, and apart from the JVM's zone and locale. */
final class TimeFormat {
  private final Optional<DateTimeFormatter> formatter;

  TimeFormat(String format) {
    formatter = compile(format);
  }

  /** The time in ISO form, if the text has this format. */
  Optional<String> toIso(String text) {
    return read(text, TimeFormat::iso);
  }

  /** The same for a format that may lack the day, which then is 1 January 1970, or the hour. */
  Optional<String> toClock(String text) {
    return read(text, time -> time.isSupported(ChronoField.EPOCH_DAY) ? iso(time) : clock(time));
  }

  private static String clock(TemporalAccessor time) {
    LocalTime clock = time.query(TemporalQueries.localTime());
    if (time.isSupported(ChronoField.MONTH_OF_YEAR)
        || time.isSupported(ChronoField.DAY_OF_MONTH)
        || (clock == null && time.isSupported(ChronoField.HOUR_OF_AMPM))) {
      throw new DateTimeException("A part of a day, or a twelve-hour clock without AM or PM");
    }
    if (clock == null) {
      clock =
          LocalTime.of(
              0,
              time.get(ChronoField.MINUTE_OF_HOUR),
              time.get(ChronoField.SECOND_OF_MINUTE),
              time.get(ChronoField.NANO_OF_SECOND));
    }
    ZoneId zone = time.query(TemporalQueries.zone());
    return Times.format(LocalDate.ofEpochDay(0).atTime(clock), zone == null ? "" : zone.getId());
  }

  private Optional<String> read(String text, Function<TemporalAccessor, String> writer) {
    try {
      return formatter.map(f -> f.parse(text)).map(writer);
    } catch (DateTimeException otherFormat) {
      return Optional.empty();
    }
  }

  private static String iso(TemporalAccessor time) {
    LocalTime clock =
        time.isSupported(ChronoField.NANO_OF_DAY) ? LocalTime.from(time) : LocalTime.MIDNIGHT;
    if (!time.isSupported(ChronoField.NANO_OF_DAY) && time.isSupported(ChronoField.HOUR_OF_AMPM)) {
      throw new DateTimeException("A twelve-hour clock without AM or PM");
    }
    LocalDateTime wall = LocalDate.from(time).atTime(clock);
    ZoneId zone = time.query(TemporalQueries.zone());
    return Times.format(wall, zone == null ? "" : wall.atZone(zone).getOffset().getId());
  }

  private static Optional<DateTimeFormatter> compile(String format) {
    try {
      return Optional.of(
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(format)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.US)
              .withResolverStyle(ResolverStyle.STRICT));
    } catch (IllegalArgumentException noTimeFormat) {
      return Optional.empty();
    }
  }
}
