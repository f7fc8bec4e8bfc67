package org.ladle.core;

import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** The one rule for finding a field, column, table or connection by the name that a user gave. */
public final class Names {
  private static final String WIDE_SPACES = "\u00A0\u1680\u180E\u202F\u205F\u3000\uFEFF";

  private Names() {}

  /**
   * The candidate with exactly this name, else the only one that has it in another letter case,
   * else the only one that has it but for the spaces around either.
   */
  public static <T> Optional<T> find(
      String name, Collection<T> candidates, Function<T, String> nameOf) {
    List<T> alike = having(name::equalsIgnoreCase, candidates, nameOf);
    if (alike.size() > 1) {
      return having(name::equals, alike, nameOf).stream().findFirst();
    }
    String bare = trim(name);
    if (alike.isEmpty() && !bare.isEmpty()) {
      alike = having(other -> trim(other).equalsIgnoreCase(bare), candidates, nameOf);
    }
    if (alike.size() > 1) {
      alike = having(other -> trim(other).equals(bare), alike, nameOf);
    }
    return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
  }

  public static Optional<String> find(String name, Collection<String> candidates) {
    return find(name, candidates, Function.identity());
  }

  private static <T> List<T> having(
      Predicate<String> name, Collection<T> candidates, Function<T, String> nameOf) {
    return candidates.stream().filter(c -> name.test(nameOf.apply(c))).collect(toList());
  }

  /** A name of Ladle's own, with a number added where a user's text holds it, even in a word. */
  public static String absentFrom(String text, String lowerCaseName) {
    String taken = text.toLowerCase(Locale.ROOT);
    String name = lowerCaseName;
    for (int number = 1; taken.contains(name); number++) {
      name = lowerCaseName + number + "_";
    }
    return name;
  }

  /** The text without the {@linkplain #isSpace spaces} around it. */
  public static String trim(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isSpace(text.charAt(from))) {
      from++;
    }
    while (from < to && isSpace(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  /** White space, the no-break spaces of pasted text, and the byte order mark of a file. */
  public static boolean isSpace(char c) {
    if (c < 0x80) {
      return c == ' ' || (c >= '\t' && c <= '\r');
    }
    return (c >= '\u2000' && c <= '\u200A') || WIDE_SPACES.indexOf(c) >= 0;
  }
}
