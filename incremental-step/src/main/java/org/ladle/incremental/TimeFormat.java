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
import org.ladle.database.Times;

/** Reads times by a field's format, strictly, and apart from the JVM's zone and locale. */
final class TimeFormat {
  private final Optional<DateTimeFormatter> formatter;

  TimeFormat(String format) {
    formatter = compile(format);
  }

  /** The time in ISO form, if the text has this format. */
  Optional<String> toIso(String text) {
    try {
      return formatter.map(f -> f.parse(text)).map(TimeFormat::iso);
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
