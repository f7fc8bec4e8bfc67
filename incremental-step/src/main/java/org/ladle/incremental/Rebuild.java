package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ladle.database.Column;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/**
 * Rewrites the target in bulk, where most of it changes. It empties and refills the same table, so
 * keys, grants, indexes and views stay as they are.
 */
final class Rebuild {
  private static final String KEPT = "ladle_kept";

  private final Load load;
  private final Session session;
  private final TargetRows target;
  private final TableName name;
  private final Delta delta;

  Rebuild(Load load, TargetRows target, Delta delta) {
    this.load = load;
    this.session = load.session;
    this.target = target;
    this.name = target.target.name;
    this.delta = delta;
  }

  boolean isPastThreshold() {
    Optional<Integer> percent = load.plan.rebuildPercent;
    if (!percent.isPresent()
        || load.counts.changed() == 0
        || load.outcome.strategy == Outcome.Strategy.CHUNKS) {
      return false;
    }
    // Counting can stop at the size past which the share is too low.
    String limit =
        percent.get() == 0 ? "1" : Long.toString(load.counts.changed() * 100 / percent.get() + 1);
    long rows =
        session.number(
            "SELECT count(*) FROM (SELECT 1 FROM " + name.sql() + " LIMIT " + limit + ") t");
    return rows > 0 && load.counts.changed() * 100 > rows * percent.get();
  }

  /** Whether to rebuild. Past the threshold, the log says what stands in the way. */
  boolean isDue() {
    if (!isPastThreshold()) {
      return false;
    }
    Optional<String> obstacle = target.refersToItself() ? Optional.of("references") : obstacle();
    obstacle.ifPresent(
        reason -> load.context.log(TEXT.get("rebuild.not", TEXT.get("rebuild.not." + reason))));
    return !obstacle.isPresent();
  }

  /**
   * Applies the updates, and the deletes if they remove rows.
   *
   * @param updated what an update sets, from the delta's row {@code s}
   */
  void run(Map<Column, String> updated, boolean removes) {
    session.execute("LOCK " + name.sql());
    Map<String, String> byName = new HashMap<>();
    updated.forEach((column, value) -> byName.put(column.name(), value));
    Map<Column, String> kept = new LinkedHashMap<>();
    List<String> values = new ArrayList<>();
    for (Column column : session.catalog().table(name).columns()) {
      if (column.origin() != Column.Default.GENERATED) {
        String old = "t." + column.sql();
        String value = byName.get(column.name());
        values.add(
            (value == null
                    ? old
                    : "CASE WHEN s.op = 'update' THEN " + value + " ELSE " + old + " END")
                + " AS "
                + column.sql());
        kept.put(column, column.sql());
      }
    }
    String query =
        String.format(
            "SELECT %s FROM %s t LEFT JOIN (SELECT DISTINCT ON (%s) * FROM %s WHERE op <> 'insert') s ON %s WHERE NOT %s OR s.op IS DISTINCT FROM 'delete'",
            String.join(", ", values),
            name.sql(),
            Slot.names(load.shape.keys),
            Merge.DELTA,
            delta.joins("t"),
            removes);
    load.hashed(() -> load.materialize(KEPT, query));
    session.execute("TRUNCATE " + name.sql());
    session.execute(Statements.of(session.dialect()).insert(name, kept) + " FROM " + KEPT);
    load.outcome.strategy = Outcome.Strategy.REBUILD;
  }

  private Optional<String> obstacle() {
    return session.text(
        "SELECT CASE WHEN EXISTS (SELECT 1 FROM pg_constraint WHERE confrelid = c.oid) THEN 'references'"
            + " WHEN relhasrules OR relrowsecurity OR EXISTS (SELECT 1 FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal) THEN 'triggers'"
            + " WHEN EXISTS (SELECT 1 FROM pg_inherits WHERE c.oid IN (inhrelid, inhparent)) THEN 'partitions'"
            + " WHEN EXISTS (SELECT 1 FROM pg_publication_tables WHERE (schemaname, tablename) = ("
            + Sql.literal(name.schema())
            + ", c.relname)) THEN 'published'"
            + " WHEN NOT has_table_privilege(c.oid, 'TRUNCATE') THEN 'rights' END FROM pg_class c WHERE c.oid = "
            + name.regclass());
  }
}
