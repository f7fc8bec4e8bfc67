package org.ladle.incremental;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/**
 * Where a source takes {@code ab1} and {@code AB1} for one key, gives staged rows the spelling that
 * the warehouse has for it, or else that of the newest row. All else can then compare exactly.
 */
final class Respelling {
  private static final String NEWEST = "ladle_newest_spelling";
  private static final String HELD = "ladle_held_spelling";
  private static final String CHOSEN = "ladle_chosen_spelling";
  private static final String STAGED = "ladle_staged_spelling";

  private final Load load;
  private final Session session;
  private final String table;
  private final List<Slot> keys;
  private final List<Slot> loose;

  /** Takes a temporary table, and its slots that make up a key. */
  Respelling(Load load, String table, List<Slot> keys) {
    this.load = load;
    this.session = load.session;
    this.table = table;
    this.keys = keys;
    loose = Slot.where(keys, key -> load.plan.spellings.of(key).isPresent());
  }

  /**
   * Respells a delivery's keys. The target follows the newest spelling, unless facts hold the old.
   */
  static void ofKeys(Load load, Delivery delivery, KeyChanges changes) {
    Shape shape = load.shape;
    Stage stage = delivery.stage;
    TargetRows target = delivery.target;
    Respelling respelling = new Respelling(load, stage.table, shape.keys);
    if (respelling.loose.isEmpty()) {
      return;
    }
    String all =
        load.plan.spellings.areCovered(shape.keys)
            ? String.format(
                "(SELECT * FROM %s t WHERE EXISTS (SELECT 1 FROM %s s WHERE %s))",
                target.all(),
                stage.table,
                new KeyMatch(load.session, stage.table, shape.keys).slots("t", "s"))
            : target.all();
    stage.keysRewritten =
        respelling.adopt(
            match -> target.matching(match, stage.table),
            all,
            "s.cause IS NOT NULL, " + shape.ranking.newestFirst("s", shape.slots));
    if (stage.keysRewritten
        && load.plan.scenario.updates()
        && !target.isReferencedBy(respelling.loose)) {
      changes.add(respelling.loose, respelling.newSpellings());
    }
  }

  /**
   * Rewrites the table, and tells whether a row has changed.
   *
   * @param matching the known rows, at least as far as they join the table's
   * @param known all rows that may have one of the keys in another spelling
   * @param newestFirst the order of a key's rows {@code s}
   */
  boolean adopt(Function<KeyMatch, String> matching, String known, String newestFirst) {
    if (loose.isEmpty() || !hasUnknownSpelling(matching)) {
      return false;
    }
    UnaryOperator<String> folded = folding();
    fill(
        NEWEST,
        String.format(
            "SELECT * FROM (SELECT s.*, row_number() OVER (PARTITION BY folded ORDER BY %s) AS place"
                + " FROM (SELECT s.*, %s AS folded FROM %s s) s) s WHERE place = 1",
            newestFirst, folded.apply("s"), table));
    fill(
        HELD,
        String.format(
            "SELECT t.*, n.folded FROM %s t JOIN %s n ON n.folded = %s",
            known, NEWEST, folded.apply("t")));
    fill(
        CHOSEN,
        String.format(
            "SELECT * FROM (SELECT n.folded, %s, row_number() OVER (PARTITION BY n.folded ORDER BY %s, %s) AS place"
                + " FROM %s n LEFT JOIN %s t ON t.folded = n.folded) s WHERE place = 1",
            Sql.list(
                loose, key -> "coalesce(" + key.of("t") + ", " + key.of("n") + ") AS " + key.sql),
            Slot.differ(loose, "n", "t"),
            Sql.list(loose, key -> Ranking.term(key, "t")),
            NEWEST,
            HELD));
    Map<Column, String> values = new LinkedHashMap<>();
    loose.forEach(key -> values.put(key.column.named(key.sql), key.of("s")));
    String update =
        load.sql.update(
            load.temporary(table),
            values,
            CHOSEN,
            String.format(
                "s.folded = %s AND %s AND NOT EXISTS (SELECT 1 FROM %s h WHERE h.folded = s.folded AND NOT %s)",
                folded.apply("t"),
                Slot.differ(loose, "s", "t"),
                HELD,
                Slot.differ(loose, "h", "t")));
    return load.hashed(() -> session.update(update)) > 0;
  }

  /** Whether a key can have several spellings. */
  boolean isLoose() {
    return !loose.isEmpty();
  }

  /**
   * FROM for the table's keys {@code s}, each with the rows {@code t} that have it in any spelling.
   */
  String joinedTo(String rows) {
    UnaryOperator<String> folded = folding();
    fill(
        STAGED,
        String.format(
            "SELECT s.*, %s AS folded FROM (SELECT DISTINCT %s FROM %s s) s",
            folded.apply("s"), Slot.list(keys, "s"), table));
    return String.format(" FROM %s t JOIN %s s ON s.folded = %s", rows, STAGED, folded.apply("t"));
  }

  private boolean hasUnknownSpelling(Function<KeyMatch, String> matching) {
    KeyMatch match = new KeyMatch(session, table, keys);
    String unknown =
        String.format(
            "EXISTS (SELECT 1 FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s AND NOT %s))",
            table, matching.apply(match), match.slots("t", "s"), Slot.differ(loose, "s", "t"));
    return load.hashed(() -> session.holds(unknown));
  }

  /** The keys whose newest row is spelt otherwise than the target's, and wins over it. */
  private String newSpellings() {
    Shape shape = load.shape;
    return String.format(
        "SELECT %s, %s FROM %s s JOIN %s c ON c.folded = s.folded WHERE s.cause IS NULL AND NOT %s AND %s"
            + " AND NOT EXISTS (SELECT 1 FROM %s t WHERE t.folded = s.folded AND NOT %s AND %s)",
        Sql.list(keys, key -> key.of(loose.contains(key) ? "c" : "s")),
        Sql.list(loose, key -> key.of("s") + " AS " + KeyChanges.changed(key)),
        NEWEST,
        CHOSEN,
        shape.marked("s"),
        Slot.differ(loose, "s", "c"),
        HELD,
        load.plan.sourceWins(),
        shape.ranking.older("s", "t"));
  }

  /** The way from an alias to one text for its key in all spellings. */
  private UnaryOperator<String> folding() {
    Map<Slot, UnaryOperator<String>> ways = new LinkedHashMap<>();
    keys.forEach(
        key ->
            ways.put(
                key,
                load.plan
                    .spellings
                    .of(key)
                    .map(s -> s.folding(session))
                    .orElse(UnaryOperator.identity())));
    return alias -> {
      List<String> parts = new ArrayList<>();
      ways.forEach((key, way) -> parts.add(way.apply(key.of(alias))));
      return session.dialect().isPostgres()
          ? load.sql.byCodePoint("ROW(" + String.join(", ", parts) + ")::text")
          : "sha2(concat_ws(',', "
              + Sql.list(parts, part -> "coalesce(hex(CAST(" + part + " AS BINARY)), '-')")
              + "), 256)";
    };
  }

  private void fill(String name, String query) {
    Column folded = session.catalog().columnFor(new Column("folded", ColumnType.TEXT, false), true);
    load.hashed(
        () ->
            load.sql.materialize(
                session, name, query, Collections.singletonList(Slot.internal("folded", folded))));
  }
}
