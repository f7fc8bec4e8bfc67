package org.ladle.incremental.warehouse;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.ladle.database.dialect.Database;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.TableName;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.TargetSyntax;
import org.ladle.database.sql.WorkColumn;
import org.ladle.database.type.ColumnType;
import org.ladle.incremental.plan.ColumnMapping;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.stage.KeyMatch;
import org.ladle.incremental.stage.Workspace;

/**
 * Where a source takes {@code ab1} and {@code AB1} for one key, gives staged rows the spelling that
 * the warehouse has for it, or else that of the newest row. All else can then compare exactly.
 */
public final class Respelling {
  private static final String NEWEST = "ladle_newest_spelling";
  private static final String HELD = "ladle_held_spelling";
  private static final String CHOSEN = "ladle_chosen_spelling";
  private static final String STAGED = "ladle_staged_spelling";

  private final TablePlan plan;
  private final Workspace work;
  private final String table;
  private final List<MappedColumn> keys;

  /**
   * Those whose equal values have no one text, as 1.5 and 1.50, and so are compared as they are.
   */
  public final List<MappedColumn> unfolded;

  private final ColumnMapping mapping;
  private final TargetSyntax sql;
  private final Database db;

  /** Those that can have several spellings. */
  public final List<MappedColumn> loose;

  /** Takes a temporary table, and its columns that make up a key. */
  public Respelling(TablePlan plan, Workspace work, String table, List<MappedColumn> keys) {
    this.plan = plan;
    this.work = work;
    this.table = table;
    this.keys = keys;
    this.mapping = plan.mapping;
    this.sql = work.sql;
    this.db = work.db;
    loose = MappedColumn.where(keys, key -> plan.looseKeys.of(key).isPresent());
    unfolded =
        MappedColumn.where(keys, key -> !loose.contains(key) && sql.hasEqualForms(key.type()));
  }

  /** Gives a staging table's keys the target's spelling, and tells whether a row has changed. */
  public boolean adoptFrom(TargetTable target) {
    return adoptFrom(
        target, "s.cause IS NOT NULL, " + mapping.ranking.newestFirst("s", mapping.columns));
  }

  /** The same for a table of keys alone, among which any spelling will do for a new one. */
  public void adoptKeysFrom(TargetTable target) {
    adoptFrom(target, "s.n");
  }

  private boolean adoptFrom(TargetTable target, String newestFirst) {
    if (loose.isEmpty()) {
      return false;
    }
    String all =
        plan.looseKeys.areCovered(keys)
            ? String.format(
                "(SELECT * FROM %s t WHERE EXISTS (SELECT 1 FROM %s s WHERE %s))",
                target.all(), table, work.match(table).staged("t", "s"))
            : target.all();
    return adopt(match -> target.matching(match, table), all, newestFirst);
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
            "SELECT * FROM (SELECT s.*, row_number() OVER (PARTITION BY %s ORDER BY %s) AS place"
                + " FROM (SELECT s.*, %s AS folded FROM %s s) s) s WHERE place = 1",
            identity("s"), newestFirst, folded.apply("s"), table));
    fill(
        HELD,
        String.format(
            "SELECT t.*, n.folded FROM %s t JOIN %s n ON %s",
            known, NEWEST, same("n", "t", folded.apply("t"))));
    fill(
        CHOSEN,
        String.format(
            "SELECT * FROM (SELECT %1$s, %2$s, row_number() OVER (PARTITION BY %1$s ORDER BY %3$s, %4$s) AS place"
                + " FROM %5$s n LEFT JOIN %6$s t ON %7$s) s WHERE place = 1",
            identity("n"),
            Sql.list(
                loose, key -> "coalesce(" + key.of("t") + ", " + key.of("n") + ") AS " + key.sql),
            sql.differ(loose, "n", "t"),
            Sql.list(loose, key -> sql.rankable(key, "t")),
            NEWEST,
            HELD,
            same("t", "n")));
    Map<Column, String> values = new LinkedHashMap<>();
    loose.forEach(key -> values.put(key.staged(), key.of("s")));
    String update =
        sql.update(
            TableName.temporary(table),
            values,
            CHOSEN,
            String.format(
                "%s AND %s AND NOT EXISTS (SELECT 1 FROM %s h WHERE %s AND NOT %s)",
                same("s", "t", folded.apply("t")),
                sql.differ(loose, "s", "t"),
                HELD,
                same("h", "s"),
                sql.differ(loose, "h", "t")));
    return work.update(update) > 0;
  }

  /** Whether a key can have several spellings. */
  public boolean isLoose() {
    return !loose.isEmpty();
  }

  /**
   * FROM for the table's keys {@code s}, each with the rows {@code t} that have it in any spelling.
   */
  public String joinedTo(String rows) {
    UnaryOperator<String> folded = folding();
    fill(
        STAGED,
        String.format(
            "SELECT s.*, %s AS folded FROM (SELECT DISTINCT %s FROM %s s) s",
            folded.apply("s"), WorkColumn.list(keys, "s"), table));
    return String.format(
        " FROM %s t JOIN %s s ON %s", rows, STAGED, same("s", "t", folded.apply("t")));
  }

  private boolean hasUnknownSpelling(Function<KeyMatch, String> matching) {
    KeyMatch match = work.match(table, keys);
    String unknown =
        String.format(
            "EXISTS (SELECT 1 FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s AND NOT %s))",
            table, matching.apply(match), match.staged("t", "s"), sql.differ(loose, "s", "t"));
    return work.holds(unknown);
  }

  /**
   * The keys whose newest row is spelt otherwise than the target's, and wins over it. Takes the
   * names for their new values.
   */
  public String newSpellings(Function<WorkColumn, String> as) {
    return String.format(
        "SELECT %s, %s FROM %s s JOIN %s c ON %s WHERE s.cause IS NULL AND NOT %s AND %s"
            + " AND NOT EXISTS (SELECT 1 FROM %s t WHERE %s AND NOT %s AND %s)",
        Sql.list(keys, key -> key.of(loose.contains(key) ? "c" : "s")),
        Sql.list(loose, key -> key.of("s") + " AS " + as.apply(key)),
        NEWEST,
        CHOSEN,
        same("c", "s"),
        mapping.marked("s"),
        sql.differ(loose, "s", "c"),
        HELD,
        same("t", "s"),
        plan.sourceWins(),
        mapping.ranking.older("s", "t"));
  }

  /** The columns that tell the key of a row that has been folded. */
  private String identity(String alias) {
    return alias
        + ".folded"
        + unfolded.stream().map(key -> ", " + key.of(alias)).collect(joining());
  }

  /** Whether two rows that have been folded have one key. */
  private String same(String one, String other) {
    return same(one, other, other + ".folded");
  }

  private String same(String one, String other, String otherFolded) {
    return one
        + ".folded = "
        + otherFolded
        + unfolded.stream()
            .map(key -> " AND " + sql.sameKey(key.type(), key.of(one), key.of(other)))
            .collect(joining());
  }

  /** The way from an alias to one text for the rest of its key in all spellings. */
  private UnaryOperator<String> folding() {
    Map<MappedColumn, UnaryOperator<String>> ways = new LinkedHashMap<>();
    MappedColumn.where(keys, key -> !unfolded.contains(key))
        .forEach(
            key ->
                ways.put(
                    key,
                    plan.looseKeys
                        .of(key)
                        .map(db.target()::folding)
                        .orElse(UnaryOperator.identity())));
    return alias -> {
      List<String> parts = new ArrayList<>();
      ways.forEach((key, way) -> parts.add(sql.lossless(key.type(), way.apply(key.of(alias)))));
      return sql.fingerprint(parts);
    };
  }

  private void fill(String name, String query) {
    Column folded = db.catalog().columnFor(new Column("folded", ColumnType.TEXT, false), true);
    work.fill(name, query, Collections.singletonList(new WorkColumn("folded", folded)));
  }
}
