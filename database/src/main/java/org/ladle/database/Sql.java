package org.ladle.database;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts users' text into PostgreSQL statements so that it stays text. */
public final class Sql {
  private Sql() {}

  public static String name(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  public static String names(Collection<String> identifiers) {
    return list(identifiers, Sql::name);
  }

  /** A string constant, or NULL. It reads the same under any standard_conforming_strings. */
  public static String literal(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    if (text.indexOf('\\') < 0) {
      return "'" + text.replace("'", "''") + "'";
    }
    // Older drivers lose track of an escape string at a doubled quote.
    return "E'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  /** SQL that a user wrote, as one term. It may end in a comment or a semicolon. */
  public static String enclosed(String fragment) {
    return "(" + fragment.replaceFirst("[;\\s]+$", "") + "\n)";
  }

  public static <T> String list(Collection<T> items, Function<? super T, String> sql) {
    return items.stream().map(sql).collect(joining(", "));
  }

  /** The conjunction; true where there are no items. */
  public static <T> String all(Collection<T> items, Function<? super T, String> condition) {
    return items.isEmpty()
        ? "true"
        : items.stream().map(condition).collect(joining(" AND ", "(", ")"));
  }

  /** The disjunction; false where there are no items. */
  public static <T> String any(Collection<T> items, Function<? super T, String> condition) {
    return items.isEmpty()
        ? "false"
        : items.stream().map(condition).collect(joining(" OR ", "(", ")"));
  }

  /** Equality under which NULL equals NULL. Unlike IS NOT DISTINCT FROM, a join can hash it. */
  public static String equalOrBothNull(String left, String right) {
    return "ARRAY[" + left + "] = ARRAY[" + right + "]";
  }
}
