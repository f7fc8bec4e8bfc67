package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Pattern;
import org.ladle.core.row.NumberMask;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;

/** Text and numbers on their way into a column that holds numbers. */
final class NumberConversions {
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)\\s*[-+]?(nan|inf|infinity)\\s*");

  /** Sessions read and write money in the locale C, which has cents. */
  private static final int MONEY_SCALE = 2;

  private static final Pattern MONEY =
      Pattern.compile("\\s*[-(]?\\$?-?(\\d*|[1-9]\\d{0,2}(,\\d{3})+)(\\.\\d{0,2}0*)?\\)?\\s*");

  private NumberConversions() {}

  static Optional<Conversion> between(ColumnType from, ColumnType to, Optional<NumberMask> mask) {
    return mask.isPresent()
        ? Conversions.both(Optional.of(reader(mask.get())), between(ColumnType.NUMERIC, to))
        : between(from, to);
  }

  private static Conversion reader(NumberMask mask) {
    return text ->
        mask.read(text)
            .orElseThrow(
                () -> new Conversion.Unfit(TEXT.get("value.not_number_format", text, mask)))
            .toPlainString();
  }

  private static Optional<Conversion> between(ColumnType from, ColumnType to) {
    boolean fromNumber = from.family().isNumber();
    if (to.family() == Family.FLOAT) {
      boolean single = to.name().equals("float4");
      return Optional.of(text -> binary(text, single, to));
    }
    if (to.family() == Family.BOOLEAN) {
      return fromNumber ? Optional.of(text -> scaled(text, 0, to)) : Optional.empty();
    }
    if (to.is("money")) {
      return Optional.of(text -> money(text, to));
    }
    if (!to.family().isNumber()) {
      return Optional.of(unsigned(to).andThen(text -> scaled(text, 0, to)));
    }
    if (!to.scale().isPresent()) {
      return fromNumber
          ? Optional.empty()
          : Optional.of(text -> decimal(text).map(n -> text.trim()).orElse(text));
    }
    int scale = to.scale().getAsInt();
    return from.family() == Family.INTEGER && scale >= 0
        ? Optional.empty()
        : Optional.of(text -> scaled(text, scale, to));
  }

  /** For the types in which a negative number wraps around. */
  static Conversion unsigned(Object type) {
    return Conversion.only(text -> !text.contains("-"), type);
  }

  /** The server skips a comma anywhere, and reads a text without digits as zero. */
  private static String money(String text, ColumnType to) {
    return MONEY.matcher(text).matches() && text.chars().anyMatch(Character::isDigit)
        ? text
        : scaled(text, MONEY_SCALE, to);
  }

  static String scaled(String text, int scale, Object to) {
    Optional<BigDecimal> number = decimal(text).map(BigDecimal::stripTrailingZeros);
    if (number.isPresent() && number.get().signum() != 0 && number.get().scale() > scale) {
      throw Conversion.rounds(text, to);
    }
    // A huge exponent is left to the server, which refuses it.
    return number.filter(n -> n.scale() > -1000).map(BigDecimal::toPlainString).orElse(text);
  }

  /** A number is exact in a float if all its digits can be read back. */
  static String binary(String text, boolean single, Object to) {
    Optional<BigDecimal> number = decimal(text).map(BigDecimal::stripTrailingZeros);
    if (number.isPresent()) {
      double stored = single ? Float.parseFloat(text) : Double.parseDouble(text);
      MathContext digits = new MathContext(number.get().precision(), RoundingMode.HALF_EVEN);
      if (Double.isInfinite(stored)
          || new BigDecimal(stored).round(digits).compareTo(number.get()) != 0) {
        throw Conversion.rounds(text, to);
      }
    }
    return text;
  }

  /** Empty for the values that have no digits, which the server judges. */
  private static Optional<BigDecimal> decimal(String text) {
    try {
      return Optional.of(new BigDecimal(text.trim()));
    } catch (NumberFormatException noDigits) {
      if (NOT_FINITE.matcher(text).matches()) {
        return Optional.empty();
      }
      throw new Conversion.Unfit(TEXT.get("value.not_number", text));
    }
  }
}
