package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import org.ladle.core.row.Field;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.CopyLine;
import org.ladle.database.Times;

/**
 * The checks between differing types. PostgreSQL refuses most values that do not fit; these catch
 * the ones that it would round, cut or misread in silence.
 */
final class Conversions {
  private Conversions() {}

  static boolean isPossible(ColumnType from, ColumnType to) {
    Family source = from.family();
    Family target = to.family();
    if (source == Family.BINARY || target == Family.BINARY) {
      return source == target;
    }
    if (to.isArray() && to.hasModifier() && from.isArray() && !to.name().equals("_varchar")) {
      // The server would round the elements.
      return from.sql().equals(to.sql());
    }
    return kind(source) == 0
        || kind(target) == 0
        || kind(source) == kind(target)
        || (source.isCalendar() && target == Family.TIME);
  }

  /** Numbers and booleans are one kind, days and points in time another; 0 fits all. */
  private static int kind(Family family) {
    if (family.isNumber() || family == Family.BOOLEAN) {
      return 1;
    }
    return family.isCalendar() ? 2 : family == Family.TIME ? 3 : 0;
  }

  /** The conversion for a field of a table or query, or for this field of a stream. */
  static Optional<Conversion> between(ColumnType from, ColumnType to, Optional<Field> streamed) {
    if (from.dialect().isPostgres()) {
      return between(from, to, streamed.isPresent(), streamed.map(Field::format).orElse(""));
    }
    Family family = from.family();
    boolean mayBeAnyText =
        !from.dialect().enforcesTypes() && (family.isNumber() || family.isCalendar());
    Conversion typed =
        between(mayBeAnyText ? ColumnType.TEXT : from, to, true, "").orElse(text -> text);
    return Optional.of(text -> typed.apply(storable(text)));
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

  private static Optional<Conversion> between(
      ColumnType from, ColumnType to, boolean finerTimes, String format) {
    Family source = from.family();
    Family target = to.family();
    if (from.sql().equals(to.sql())
        && !(finerTimes && (target.isCalendar() || target == Family.TIME))) {
      return Optional.empty();
    }
    if (source == Family.BOOLEAN) {
      return Optional.of(truth(to));
    }
    if (target.isNumber()) {
      return number(from, to);
    }
    if (target.isCalendar() || target == Family.TIME) {
      return Optional.of(time(from, to, format));
    }
    if (target == Family.BOOLEAN && source.isNumber()) {
      return Optional.of(text -> scaled(text, 0, to));
    }
    return to.length().isPresent() ? Optional.of(text -> uncut(text, to)) : Optional.empty();
  }

  private static Conversion truth(ColumnType to) {
    if (to.family().isNumber()) {
      return text -> text.equals("t") ? "1" : "0";
    }
    if (to.length().orElse(Integer.MAX_VALUE) < "false".length()) {
      return text -> text.equals("t") ? "Y" : "N";
    }
    return text -> String.valueOf(text.equals("t"));
  }

  private static Optional<Conversion> number(ColumnType from, ColumnType to) {
    if (to.family() == Family.FLOAT) {
      boolean single = to.name().equals("float4");
      return Optional.of(text -> binary(text, single, to));
    }
    if (!to.scale().isPresent()
        || (from.family() == Family.INTEGER && to.scale().getAsInt() >= 0)) {
      return Optional.empty();
    }
    return Optional.of(text -> scaled(text, to.scale().getAsInt(), to));
  }

  private static String scaled(String text, int scale, ColumnType to) {
    Optional<BigDecimal> number = decimal(text).map(BigDecimal::stripTrailingZeros);
    if (number.isPresent() && number.get().signum() != 0 && number.get().scale() > scale) {
      throw rounds(text, to);
    }
    // A huge exponent is left to the server, which refuses it.
    return number.filter(n -> n.scale() > -1000).map(BigDecimal::toPlainString).orElse(text);
  }

  /** A number is exact in a float if all its digits can be read back. */
  private static String binary(String text, boolean single, ColumnType to) {
    Optional<BigDecimal> number = decimal(text).map(BigDecimal::stripTrailingZeros);
    if (number.isPresent()) {
      double stored = single ? Float.parseFloat(text) : Double.parseDouble(text);
      MathContext digits = new MathContext(number.get().precision(), RoundingMode.HALF_EVEN);
      if (Double.isInfinite(stored)
          || new BigDecimal(stored).round(digits).compareTo(number.get()) != 0) {
        throw rounds(text, to);
      }
    }
    return text;
  }

  private static Optional<BigDecimal> decimal(String text) {
    try {
      return Optional.of(new BigDecimal(text.trim()));
    } catch (NumberFormatException leftToTheServer) {
      return Optional.empty();
    }
  }

  private static Conversion time(ColumnType from, ColumnType to, String format) {
    int digits = to.scale().orElse(6);
    boolean fromText = !from.family().isCalendar() && to.family() != Family.TIME;
    Conversion reader = fromText ? textReader(format, to) : text -> text;
    return given -> {
      String text = reader.apply(given);
      int point = text.indexOf('.');
      boolean hasClock =
          to.family() == Family.DATE
              && Times.parse(text)
                  .filter(t -> t.wall().toLocalTime().toNanoOfDay() != 0)
                  .isPresent();
      if (hasClock || (point >= 0 && significantDigits(text, point + 1) > digits)) {
        throw rounds(given, to);
      }
      return text;
    };
  }

  private static int significantDigits(String text, int start) {
    int significant = 0;
    for (int i = start; i < text.length() && Character.isDigit(text.charAt(i)); i++) {
      significant = text.charAt(i) == '0' ? significant : i - start + 1;
    }
    return significant;
  }

  /** Reads ISO text, or else the field's format; never whatever the server would guess. */
  private static Conversion textReader(String format, ColumnType to) {
    Optional<TimeFormat> pattern =
        format.isEmpty() ? Optional.empty() : Optional.of(new TimeFormat(format));
    return given -> {
      String text = given.trim();
      Optional<String> read = pattern.flatMap(p -> p.toIso(text));
      if (!read.isPresent() && !Times.isInfinite(text) && !Times.parse(text).isPresent()) {
        throw new Conversion.Unfit(
            pattern.isPresent()
                ? TEXT.get("value.not_format", text, format)
                : TEXT.get("value.not_iso", text));
      }
      String iso = read.orElse(text);
      if (to.family() != Family.TIMESTAMPTZ
          && Times.parse(iso).flatMap(t -> t.offset()).isPresent()) {
        throw new Conversion.Unfit(TEXT.get("value.loses_zone", text, to));
      }
      return iso;
    };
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

  private static Conversion.Unfit rounds(String text, ColumnType to) {
    return new Conversion.Unfit(TEXT.get("value.rounds", text, to));
  }
}
