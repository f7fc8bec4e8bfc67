package org.ladle.incremental;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Optional;
import org.ladle.core.row.Field;
import org.ladle.core.row.NumberMask;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.CopyLine;

/**
 * The checks between differing types. A server refuses most values that do not fit; these catch the
 * ones that it would round, cut or misread in silence.
 */
final class Conversions {
  private static final int NAME_BYTES = 63;

  private Conversions() {}

  /** The conversion for a field of a table or query, or for this field of a stream. */
  static Optional<Conversion> between(ColumnType from, Column to, Optional<Field> streamed) {
    Optional<Conversion> typed =
        from.dialect().isPostgres()
            ? between(from, to.type(), streamed.isPresent(), streamed)
            : Optional.of(fromDriver(from, to.type()));
    return both(typed, to.type().dialect().isMySql() ? MySqlChecks.of(to) : Optional.empty());
  }

  private static Conversion fromDriver(ColumnType from, ColumnType to) {
    Family family = from.family();
    boolean mayBeAnyText =
        !from.dialect().enforcesTypes() && (family.isNumber() || family.isCalendar());
    Conversion read = Conversions::storable;
    Conversion checked = from.isLargeObject() ? read.andThen(DriverObjects::text) : read;
    return between(mayBeAnyText ? ColumnType.TEXT : from, to, true, Optional.empty())
        .map(checked::andThen)
        .orElse(checked);
  }

  /**
   * The conversion between two types, if any value may need one.
   *
   * @param finerTimes whether times may have more digits than their type says
   */
  static Optional<Conversion> between(
      ColumnType from, ColumnType to, boolean finerTimes, Optional<Field> streamed) {
    Family target = to.family();
    if (from.sql().equals(to.sql())
        && !(finerTimes && (target.isCalendar() || target == Family.TIME))) {
      return Optional.empty();
    }
    if (from.family() == Family.BOOLEAN) {
      return to.is("char") ? Optional.empty() : Optional.of(truth(to));
    }
    if (isBits(from) ? TypePairs.isNumeric(to) : isBits(to) && TypePairs.isNumeric(from)) {
      // Only a single bit reads the same as a decimal digit.
      return Optional.of(Conversion.only(text -> text.equals("0") || text.equals("1"), to));
    }
    if (TypePairs.isNumeric(to)) {
      return NumberConversions.between(from, to, streamed.flatMap(NumberMask::of));
    }
    String format = streamed.map(Field::format).orElse("");
    if (target.isCalendar()) {
      return Optional.of(TimeConversions.toCalendar(from, to, format));
    }
    if (target == Family.TIME) {
      return Optional.of(TimeConversions.toClock(to, format));
    }
    return TypePairs.hasParts(to) ? ElementChecks.between(from, to) : intoOther(to);
  }

  private static Optional<Conversion> intoOther(ColumnType to) {
    if (to.is("interval")) {
      return Optional.of(new IntervalCheck(to));
    }
    if (to.is("jsonb")) {
      return Optional.of(new JsonCheck(to, text -> text));
    }
    if (to.is("name", "char")) {
      int bytes = to.is("name") ? NAME_BYTES : 1;
      return Optional.of(Conversion.only(text -> text.getBytes(UTF_8).length <= bytes, to));
    }
    return to.length().isPresent() ? Optional.of(text -> uncut(text, to)) : Optional.empty();
  }

  static boolean isBits(ColumnType type) {
    return type.is("bit", "varbit");
  }

  static Optional<Conversion> both(Optional<Conversion> first, Optional<Conversion> second) {
    return first.isPresent()
        ? Optional.of(second.map(first.get()::andThen).orElse(first.get()))
        : second;
  }

  /** The text, unless it holds a character that PostgreSQL cannot store. */
  static String storable(String text) {
    int point = CopyLine.unstorable(text);
    if (point >= 0) {
      throw new Conversion.Unfit(TEXT.get("value.character", Encoding.code(point)));
    }
    return text;
  }

  /** Yes as 1 and no as 0, which every target reads as a truth value. */
  static String flag(String text) {
    String word = text.trim();
    if (!word.matches("(?i)y|yes|t|true|1|n|no|f|false|0|")) {
      throw new Conversion.Unfit(TEXT.get("value.not_flag", text));
    }
    return word.matches("(?i)[yt1].*") ? "1" : "0";
  }

  private static Conversion truth(ColumnType to) {
    if (TypePairs.isNumeric(to) || isBits(to)) {
      return text -> text.equals("t") ? "1" : "0";
    }
    if (to.length().orElse(Integer.MAX_VALUE) < "false".length()) {
      return text -> text.equals("t") ? "Y" : "N";
    }
    return text -> String.valueOf(text.equals("t"));
  }

  /** The server would drop trailing spaces that are too many. */
  private static String uncut(String text, ColumnType to) {
    int limit = to.length().getAsInt();
    boolean pads = to.name().equals("bpchar");
    if (!pads && text.length() > limit && text.codePointCount(0, text.length()) > limit) {
      throw new Conversion.Unfit(
          TEXT.get("value.too_long", text.codePointCount(0, text.length()), to));
    }
    return text;
  }
}
