package org.ladle.incremental;

import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.ladle.database.Times;
import org.postgresql.PGStatement;

/**
 * Between the hosts' dates and ISO text in one zone. It uses the calendar that JDBC drivers and the
 * hosts' formats use, Julian days included, so that a value returns as it came.
 */
final class HostTimes {
  private final GregorianCalendar calendar;

  HostTimes(TimeZone zone) {
    calendar = new GregorianCalendar(zone, Locale.ROOT);
  }

  String text(Date time, String offset) {
    if (time.getTime() == PGStatement.DATE_POSITIVE_INFINITY
        || time.getTime() == PGStatement.DATE_NEGATIVE_INFINITY) {
      return time.getTime() > 0 ? "infinity" : "-infinity";
    }
    calendar.setTimeInMillis(time.getTime());
    int[] fields = {
      calendar.get(Calendar.YEAR),
      calendar.get(Calendar.MONTH) + 1,
      calendar.get(Calendar.DAY_OF_MONTH),
      calendar.get(Calendar.HOUR_OF_DAY),
      calendar.get(Calendar.MINUTE),
      calendar.get(Calendar.SECOND)
    };
    int nanos =
        time instanceof Timestamp
            ? ((Timestamp) time).getNanos()
            : calendar.get(Calendar.MILLISECOND) * 1_000_000;
    return Times.format(calendar.get(Calendar.ERA) == GregorianCalendar.BC, fields, nanos, offset);
  }

  static Timestamp infinity(String text) {
    return new Timestamp(
        text.startsWith("-")
            ? PGStatement.DATE_NEGATIVE_INFINITY
            : PGStatement.DATE_POSITIVE_INFINITY);
  }

  /** The value that shows this wall clock, or the next one that exists. */
  Timestamp timestamp(LocalDateTime wall) {
    int year = wall.getYear();
    calendar.clear();
    calendar.set(Calendar.ERA, year > 0 ? GregorianCalendar.AD : GregorianCalendar.BC);
    calendar.set(
        year > 0 ? year : 1 - year,
        wall.getMonthValue() - 1,
        wall.getDayOfMonth(),
        wall.getHour(),
        wall.getMinute(),
        wall.getSecond());
    Timestamp time = new Timestamp(calendar.getTimeInMillis());
    time.setNanos(wall.getNano());
    return time;
  }

  /** Whether the value that {@link #timestamp} has just made shows another wall clock. */
  boolean moved(LocalDateTime wall) {
    return calendar.get(Calendar.DAY_OF_MONTH) != wall.getDayOfMonth()
        || calendar.get(Calendar.HOUR_OF_DAY) != wall.getHour()
        || calendar.get(Calendar.MINUTE) != wall.getMinute();
  }
}
