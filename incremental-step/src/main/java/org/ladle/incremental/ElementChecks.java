package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ladle.database.ColumnType;

/** Holds the elements of an array, and the bounds of a range, to the rules for single values. */
final class ElementChecks {
  private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.|\"\")*+)\"";
  private static final Pattern IN_ARRAY =
      Pattern.compile("(?s)^\\s*\\[[^=]*=|" + QUOTED + "|([^{},\"]++)");
  private static final Pattern IN_RANGE =
      Pattern.compile("(?s)" + QUOTED + "|([^{}\\[\\](),\"]++)");
  private static final Pattern ESCAPED = Pattern.compile("(?s)[\\\\\"](.)");

  /** A range of whole numbers or days has only bounds of the form [a,b). */
  private static final Pattern OTHER_BOUND = Pattern.compile("]|\\([^,]");

  private static final Pattern FRACTION_OR_CLOCK = Pattern.compile("\\d[.:]\\d*[1-9]|\\d[eE]-");

  private ElementChecks() {}

  static Optional<Conversion> between(ColumnType from, ColumnType to) {
    if (!to.element().isPresent()) {
      return unknownParts(from, to);
    }
    ColumnType element = to.element().get();
    Optional<Conversion> each =
        Conversions.between(
                from.element().orElse(ColumnType.TEXT), element, false, Optional.empty())
            .map(check -> text -> checked(text, to.isArray(), check));
    boolean becomesDiscrete = from.isRange() && element.is("int4", "int8", "date");
    return Conversions.both(
        each,
        becomesDiscrete
            ? Optional.of(Conversion.only(text -> !OTHER_BOUND.matcher(text).find(), to))
            : Optional.empty());
  }

  /** Within a type of the database's own, what the limits of a part could change is refused. */
  private static Optional<Conversion> unknownParts(ColumnType from, ColumnType to) {
    if (from.name().equals(to.name()) || TypePairs.isFreeText(from.element().orElse(from))) {
      return Optional.empty();
    }
    return Optional.of(
        text -> {
          if (FRACTION_OR_CLOCK.matcher(text).find()) {
            throw new Conversion.Unfit(TEXT.get("value.unverifiable", text, to));
          }
          return text;
        });
  }

  private static String checked(String text, boolean isArray, Conversion check) {
    for (Matcher part = (isArray ? IN_ARRAY : IN_RANGE).matcher(text); part.find(); ) {
      String bare = Objects.toString(part.group(2), "").trim();
      if (part.group(1) != null) {
        check.apply(ESCAPED.matcher(part.group(1)).replaceAll("$1"));
      } else if (!bare.isEmpty() && !bare.equalsIgnoreCase(isArray ? "null" : "empty")) {
        check.apply(bare);
      }
    }
    return text;
  }
}
