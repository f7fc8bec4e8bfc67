package org.ladle.core.row;

import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ladle.core.Names;

/**
 * Reads text as a number by its field's format and symbols. The hosts' {@code DecimalFormat} takes
 * a grouping symbol anywhere, so that 1.25 is 125 in German; here the whole text must fit.
 */
public final class NumberMask {
  private static final Pattern QUOTED = Pattern.compile("'[^']*'");
  private static final Pattern OF_A_TIME = Pattern.compile("yy|MM|dd|HH|hh|mm:|:mm");
  private static final Pattern SECOND_GROUP = Pattern.compile(",([#0]+),");
  private static final String SPACE = "\\h";

  private final String shown;
  private final Pattern positive;
  private final Pattern negative;
  private final BigDecimal multiplier;

  private NumberMask(String mask, DecimalFormat format, char decimal, char grouping) {
    shown = mask + " (" + sample(format, decimal, grouping) + ")";
    multiplier = BigDecimal.valueOf(format.getMultiplier());
    String digits =
        "(?<whole>"
            + grouped(mask, format, grouping)
            + "\\d*)(?:"
            + literal(String.valueOf(decimal))
            + "(?<fraction>\\d*))?(?<exponent>[eE][-+]?\\d{1,3})?";
    positive =
        between("\\+?" + literal(format.getPositivePrefix()), digits, format.getPositiveSuffix());
    negative = between(literal(format.getNegativePrefix()), digits, format.getNegativeSuffix());
  }

  /**
   * The field's format, if it is one for numbers. Symbols without a format mean nothing, since the
   * hosts fill them in unasked. With one, a symbol that is not set is the JVM's, as in the hosts.
   */
  public static Optional<NumberMask> of(Field field) {
    String bare = QUOTED.matcher(field.format()).replaceAll("");
    if (field.type() != FieldType.STRING
        || !(bare.contains("#") || bare.contains("0"))
        || OF_A_TIME.matcher(bare).find()) {
      return Optional.empty();
    }
    DecimalFormatSymbols jvm = DecimalFormatSymbols.getInstance();
    Optional<HostField> host = field.origin();
    char decimal = first(host.map(HostField::decimalSymbol), jvm.getDecimalSeparator());
    char grouping = first(host.map(HostField::groupingSymbol), jvm.getGroupingSeparator());
    if (decimal == grouping) {
      // Only one of them was set, and the other gives way.
      char other = decimal == '.' ? ',' : '.';
      if (decimal == jvm.getDecimalSeparator() && bare.contains(",")) {
        decimal = other;
      } else {
        grouping = other;
      }
    }
    DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(Locale.US);
    symbols.setInternationalCurrencySymbol(jvm.getInternationalCurrencySymbol());
    symbols.setCurrencySymbol(
        host.map(HostField::currencySymbol)
            .filter(s -> !s.isEmpty())
            .orElse(jvm.getCurrencySymbol()));
    try {
      return Optional.of(
          new NumberMask(
              field.format(), new DecimalFormat(field.format(), symbols), decimal, grouping));
    } catch (IllegalArgumentException noNumberFormat) {
      return Optional.empty();
    }
  }

  /** The number, with all the digits of the text, unless some of the text does not fit. */
  public Optional<BigDecimal> read(String text) {
    String trimmed = Names.trim(text);
    Optional<BigDecimal> number = read(positive.matcher(trimmed));
    return number.isPresent() ? number : read(negative.matcher(trimmed)).map(BigDecimal::negate);
  }

  private Optional<BigDecimal> read(Matcher parts) {
    if (!parts.matches()) {
      return Optional.empty();
    }
    StringBuilder plain = new StringBuilder();
    parts.group("whole").chars().filter(c -> c >= '0' && c <= '9').forEach(plain::appendCodePoint);
    plain.append('.').append(parts.group("fraction") == null ? "" : parts.group("fraction"));
    if (plain.length() == 1) {
      return Optional.empty();
    }
    plain.append(parts.group("exponent") == null ? "" : parts.group("exponent"));
    return Optional.of(new BigDecimal(plain.toString()).divide(multiplier));
  }

  /** The alternative of whole digits in groups, if the format has groups. */
  private static String grouped(String mask, DecimalFormat format, char grouping) {
    if (!format.isGroupingUsed()) {
      return "";
    }
    int size = format.getGroupingSize();
    Matcher second = SECOND_GROUP.matcher(mask);
    int others = second.find() ? second.group(1).length() : size;
    return String.format(
        "\\d{1,%2$s}(?<!\\D0|^0)(?:%1$s(?:\\d{%2$s}|\\d{%3$s}))*%1$s\\d{%2$s}|",
        Character.isSpaceChar(grouping) ? SPACE : Pattern.quote(String.valueOf(grouping)),
        size,
        others);
  }

  private static Pattern between(String prefix, String digits, String suffix) {
    return Pattern.compile(prefix + SPACE + "*" + digits + SPACE + "*" + literal(suffix));
  }

  /** Some locales write a longer minus sign. */
  private static String literal(String text) {
    return Pattern.quote(Names.trim(text)).replace("-", "\\E[-−]\\Q");
  }

  private static char first(Optional<String> symbol, char otherwise) {
    return symbol.filter(s -> !s.isEmpty()).map(s -> s.charAt(0)).orElse(otherwise);
  }

  private static String sample(DecimalFormat format, char decimal, char grouping) {
    return (format.isGroupingUsed() ? "1" + grouping : "1") + "234" + decimal + "5";
  }

  /** The format, with a number that shows its symbols. */
  @Override
  public String toString() {
    return shown;
  }
}
