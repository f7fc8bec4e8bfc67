package org.ladle.core;

import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The one rule for finding a field, column, table or connection by the name that a user gave. */
public final class Names {
  private static final Pattern AROUND =
      Pattern.compile("\\A[\\s\\h\\uFEFF]++|(?<![\\s\\h\\uFEFF])[\\s\\h\\uFEFF]++\\z");

  private Names() {}

  /** The candidate with exactly this name, else the only one that has it in another letter case. */
  public static <T> Optional<T> find(
      String name, Collection<T> candidates, Function<T, String> nameOf) {
    List<T> alike =
        candidates.stream().filter(c -> nameOf.apply(c).equalsIgnoreCase(name)).collect(toList());
    if (alike.size() == 1) {
      return Optional.of(alike.get(0));
    }
    return alike.stream().filter(c -> nameOf.apply(c).equals(name)).findFirst();
  }

  /** The text without the spaces around it, the no-break ones of pasted text included. */
  public static String trim(String text) {
    return AROUND.matcher(text).replaceAll("");
  }

  public static Optional<String> find(String name, Collection<String> candidates) {
    return find(name, candidates, Function.identity());
  }
}
