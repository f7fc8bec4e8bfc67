package org.ladle.incremental;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ladle.database.Column;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/** Which different texts somebody takes for one key: a column's collation, or a filter's flags. */
final class Spelling {
  private static final int FIRST_ACCENTED = 0xC0;
  private static final int AFTER_LATIN_1 = 0x100;
  private static final int AFTER_LATIN_EXTENDED_A = 0x180;

  /** Whether upper and lower case are the same, in ASCII or in all scripts. */
  private enum Case {
    COUNTS,
    IGNORED_IN_ASCII,
    IGNORED
  }

  private final Case letterCase;
  private final boolean ignoresPadding;
  private final boolean ignoresWhiteSpace;

  /** The small letters that equal one without its accent. */
  private final Map<Character, Character> accents;

  private Spelling(
      Case letterCase,
      boolean ignoresPadding,
      boolean ignoresWhiteSpace,
      Map<Character, Character> accents) {
    this.letterCase = letterCase;
    this.ignoresPadding = ignoresPadding;
    this.ignoresWhiteSpace = ignoresWhiteSpace;
    this.accents = accents;
  }

  static Spelling ofFilter(boolean ignoreCase, boolean trim) {
    return new Spelling(
        ignoreCase ? Case.IGNORED : Case.COUNTS, trim, trim, Collections.emptyMap());
  }

  /**
   * Asks a database how it compares a column. Collations differ letter by letter: å is an a in
   * most, and not in Swedish.
   *
   * @param none FROM and WHERE for no row of the column's table
   */
  static Spelling ofColumn(Session session, Column column, String none) {
    Predicate<List<String>> same =
        pair -> !equalPairs(session, column, none, Collections.singletonList(pair)).isEmpty();
    boolean padded = same.test(Arrays.asList("a", "a "));
    if (!same.test(Arrays.asList("ai", "AI"))) {
      return new Spelling(Case.COUNTS, padded, false, Collections.emptyMap());
    }
    Map<Character, Character> accents = new TreeMap<>();
    // A character set may lack the second block, and the server then refuses to compare.
    for (List<List<String>> block :
        Arrays.asList(
            accented(FIRST_ACCENTED, AFTER_LATIN_1),
            accented(AFTER_LATIN_1, AFTER_LATIN_EXTENDED_A))) {
      equalPairs(session, column, none, block)
          .forEach(pair -> accents.put(pair.get(0).charAt(0), pair.get(1).charAt(0)));
    }
    boolean everywhere = same.test(Arrays.asList("é", "É")) || same.test(Arrays.asList("я", "Я"));
    return new Spelling(everywhere ? Case.IGNORED : Case.IGNORED_IN_ASCII, padded, false, accents);
  }

  /** Small letters with an accent, each beside its bare letter. */
  private static List<List<String>> accented(int from, int to) {
    return IntStream.range(from, to)
        .filter(Character::isLowerCase)
        .mapToObj(letter -> String.valueOf((char) letter))
        .map(
            letter ->
                Arrays.asList(
                    letter, Normalizer.normalize(letter, Normalizer.Form.NFD).substring(0, 1)))
        .filter(pair -> !pair.get(0).equals(pair.get(1)))
        .collect(toList());
  }

  /** Constants in a UNION with a column take on its collation. */
  private static List<List<String>> equalPairs(
      Session session, Column column, String none, List<List<String>> pairs) {
    StringBuilder rows =
        new StringBuilder(
            String.format("SELECT 0 AS i, %1$s AS a, %1$s AS b%2$s", column.sql(), none));
    for (int i = 0; i < pairs.size(); i++) {
      rows.append(
          " UNION ALL SELECT " + i + ", " + Sql.list(pairs.get(i), session.dialect()::literal));
    }
    List<Integer> equal = new ArrayList<>();
    String query = "SELECT CASE WHEN a = b THEN i ELSE -1 END FROM (" + rows + ") p";
    Inspection.refusal(session, () -> equal.addAll(session.query(query, row -> row.getInt(1))));
    return equal.stream().filter(i -> i >= 0).map(pairs::get).collect(toList());
  }

  boolean isExact() {
    return letterCase == Case.COUNTS && !ignoresPadding;
  }

  /** Whether it ignores case and accents, and so may ignore more than is known here. */
  boolean isBlind() {
    return !accents.isEmpty();
  }

  /** Whether it takes for one key all that another does. */
  boolean covers(Spelling other) {
    return letterCase.compareTo(other.letterCase) >= 0
        && (ignoresPadding || !other.ignoresPadding)
        && (ignoresWhiteSpace || !other.ignoresWhiteSpace)
        && accents.keySet().containsAll(other.accents.keySet());
  }

  /** The way to an expression in the target that is the same for all spellings of a key. */
  UnaryOperator<String> folding(Session target) {
    if (!target.dialect().isPostgres()) {
      return this::foldInMySql;
    }
    Map<Character, Character> letters = letters(target);
    return value -> {
      String text = "CAST(" + value + " AS text) COLLATE \"C\"";
      text =
          ignoresWhiteSpace
              ? "btrim(" + text + ", E' \\t\\n\\r\\f\\013')"
              : ignoresPadding ? "rtrim(" + text + ")" : text;
      text = letterCase == Case.COUNTS ? text : "lower(" + text + ")";
      return letters.isEmpty()
          ? text
          : String.format(
              "CASE WHEN %1$s ~ '^[ -~]*$' THEN %1$s ELSE translate(%1$s, %2$s, %3$s) END",
              text, literal(letters.keySet()), literal(letters.values()));
    };
  }

  private String foldInMySql(String value) {
    String text = "CONVERT(" + value + " USING utf8mb4) COLLATE utf8mb4_bin";
    text =
        ignoresWhiteSpace
            ? "regexp_replace(" + text + ", '^[[:space:]]+|[[:space:]]+$', '')"
            : ignoresPadding ? "rtrim(" + text + ")" : text;
    text = letterCase == Case.COUNTS ? text : "lower(" + text + ")";
    String bare = text;
    for (Map.Entry<Character, Character> letter : accents.entrySet()) {
      bare = "replace(" + bare + ", '" + letter.getKey() + "', '" + letter.getValue() + "')";
    }
    return String.format(
        "CASE WHEN length(%1$s) = char_length(%1$s) THEN %1$s ELSE %2$s END", text, bare);
  }

  /**
   * What becomes of letters beyond ASCII. PostgreSQL's own lower() depends on the server's locale.
   */
  private Map<Character, Character> letters(Session target) {
    Map<Character, Character> letters = new TreeMap<>();
    for (char letter = FIRST_ACCENTED;
        letterCase == Case.IGNORED && letter < Character.MAX_VALUE;
        letter++) {
      char small = Character.toLowerCase(Character.toUpperCase(letter));
      if (accents.getOrDefault(small, small) != letter) {
        letters.put(letter, accents.getOrDefault(small, small));
      }
    }
    Encoding encoding = new Encoding(target, letters.entrySet().stream().map(Spelling::both));
    letters
        .entrySet()
        .removeIf(
            letter ->
                encoding.name.equals("SQL_ASCII")
                    || encoding.firstLacking(both(letter)).isPresent());
    return letters;
  }

  private static String both(Map.Entry<Character, Character> letter) {
    return letter.getKey().toString() + letter.getValue();
  }

  private static String literal(Collection<Character> letters) {
    return Sql.literal(letters.stream().map(String::valueOf).collect(joining()));
  }
}
