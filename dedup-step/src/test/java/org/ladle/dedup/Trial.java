package org.ladle.dedup;

import static org.ladle.core.testing.MemoryHost.row;
import static org.ladle.dedup.Filters.TS;
import static org.ladle.dedup.Filters.at;
import static org.ladle.dedup.Filters.groups;
import static org.ladle.dedup.Filters.keyed;
import static org.ladle.dedup.Filters.keys;
import static org.ladle.dedup.Filters.tag;
import static org.ladle.dedup.Filters.tieBreaker;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;

/** Random settings and rows, and what a naive reading of the manual makes of them. */
final class Trial {
  static final int GROUP = 0;
  static final int NAME = 1;
  static final int AMOUNT = 2;
  static final int TIME = 3;
  static final int TIE = 4;
  static final int ID = 5;
  static final RowLayout LAYOUT =
      RowLayout.of(
          Field.of("g", FieldType.INTEGER),
          Field.of("name", FieldType.STRING),
          Field.of("amount", FieldType.BIG_NUMBER),
          Field.of("ts", FieldType.TIMESTAMP),
          Field.of("tie", FieldType.NUMBER),
          Field.of("id", FieldType.INTEGER),
          Field.of("padding", FieldType.STRING));

  final List<Object[]> rows = new ArrayList<>();
  final String action;

  private final Random random;
  private final String mode;
  private final boolean keyed;
  private final boolean ignoreCase;
  private final boolean trim;
  private final String keep;
  private final int keepCount;

  /** Wide rows have long keys too, so that the order check spills as well. */
  Trial(long seed, int count, boolean wide) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    mode = pick("key", "full_delivery", "group");
    action = pick("drop", "flag", "route");
    keyed = mode.equals("key") || random.nextInt(4) > 0;
    ignoreCase = random.nextBoolean();
    trim = random.nextBoolean();
    keep = keyed ? pick(null, "highest", "lowest") : null;
    keepCount = pick(1, 1, 2, 3);
    String stem = wide ? "long ".repeat(400) : pick("", "a shared start ");
    int names = pick(1, 4, 40);
    for (long id = 0; id < count; id++) {
      String name = pick("", " ") + stem + pick("k", "K", "é") + random.nextInt(names);
      rows.add(
          row(
              pick(null, -1L, 300L),
              pick(name, name, name, name + " ", pick(null, "", " ")),
              pick(null, new BigDecimal("1.0"), new BigDecimal("1.00"), new BigDecimal("-10")),
              pick(null, at(9), at(10), Timestamp.valueOf("2024-01-15 10:00:00.000001")),
              pick(null, -1.5, 0.25, 7.0),
              id,
              "p".repeat(wide ? random.nextInt(8000) : 0)));
    }
  }

  @SafeVarargs
  private <V> V pick(V... options) {
    return options[random.nextInt(options.length)];
  }

  String settings() {
    String key = keys("name", tag("ignore_case", ignoreCase), tag("trim", trim)) + keys("amount");
    return (mode.equals("group") ? groups("g") : tag("mode", mode))
        + (keyed ? key : "")
        + TS
        + (keep == null ? "" : tieBreaker("tie", keep))
        + tag("keep_count", keepCount)
        + tag("action", action)
        + (action.equals("route") ? tag("discard_to", "rejects") : "");
  }

  private List<Object> key(Object[] row) {
    String name = (String) row[NAME];
    name = name != null && trim ? name.strip() : name;
    name = name != null && ignoreCase ? name.toLowerCase(Locale.ROOT) : name;
    BigDecimal amount = (BigDecimal) row[AMOUNT];
    return keyed ? Arrays.asList(name, amount == null ? null : amount.doubleValue()) : List.of();
  }

  private List<Object> scope(Object[] row) {
    return switch (mode) {
      case "key" -> key(row);
      case "group" -> Collections.singletonList(row[GROUP]);
      default -> List.of();
    };
  }

  private static Comparator<Object[]> newestFirst() {
    return Comparator.comparing(
        row -> (Timestamp) row[TIME], Comparator.nullsLast(Comparator.reverseOrder()));
  }

  private Comparator<Object[]> bestFirst() {
    Comparator<Object[]> lowest =
        Comparator.comparing(
            row -> (Double) row[TIE], Comparator.nullsFirst(Comparator.naturalOrder()));
    return keep == null ? (a, b) -> 0 : keep.equals("lowest") ? lowest : lowest.reversed();
  }

  /** Puts the rows in a right order, with keys and groups as some collation might have them. */
  void sort() {
    int salt = random.nextInt() | 1;
    Comparator<List<Object>> byText = Comparator.comparing(Object::toString);
    Comparator<List<Object>> scrambled = Comparator.comparing(key -> key.hashCode() * salt);
    Comparator<List<Object>> collation =
        pick(byText, byText.reversed(), scrambled.thenComparing(byText));
    rows.sort(
        Comparator.comparing(this::scope, collation)
            .thenComparing(newestFirst())
            .thenComparing(this::key, collation)
            .thenComparing(bestFirst()));
  }

  /** Moves one row, or a stretch of rows, somewhere else. */
  void disturb() {
    int from = random.nextInt(rows.size());
    int to = from + 1 + random.nextInt(rows.size() - from);
    Collections.rotate(rows.subList(from, to), pick(1, -1, random.nextInt(rows.size())));
  }

  /** For each row's id, why it is discarded, or "kept": each row is held against all others. */
  Map<Object, String> expected() {
    List<List<Object>> scopes = rows.stream().map(this::scope).toList();
    List<List<Object>> keys = rows.stream().map(this::key).toList();
    Map<Object, String> verdicts = new HashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      Set<Object> newer = new HashSet<>();
      boolean beaten = false;
      for (int j = 0; j < rows.size(); j++) {
        int age = newestFirst().compare(rows.get(j), rows.get(i));
        if (age > 0 || !scopes.get(j).equals(scopes.get(i))) {
          continue;
        }
        int tie = bestFirst().compare(rows.get(j), rows.get(i));
        if (age < 0) {
          newer.add(rows.get(j)[TIME]);
        } else if (keyed && keys.get(j).equals(keys.get(i))) {
          beaten |= tie < 0 || (tie == 0 && j < i);
        }
      }
      String tooOld = mode.equals("key") ? "duplicate" : "stale";
      verdicts.put(
          rows.get(i)[ID], newer.size() >= keepCount ? tooOld : beaten ? "duplicate" : "kept");
    }
    return verdicts;
  }
}
