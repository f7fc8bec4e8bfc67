package org.ladle.incremental;

import java.util.Collections;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.ladle.database.Column;
import org.ladle.database.Sql;
import org.ladle.incremental.Choices.OnChange;
import org.ladle.incremental.Choices.Scenario;

/** The merge for a target with one row per key. */
final class PlainMerge extends Merge {
  private static final String UPDATES = "s.op = 'update'";

  PlainMerge(Load load, Delivery delivery) {
    super(load, delivery);
  }

  @Override
  long compare() {
    boolean distinct =
        !stage.keysRewritten && (load.plan.hasDistinctKeys() || stage.keysProvedDistinct);
    long superseded = distinct ? 0 : countSuperseded();
    KeyMatch match = new KeyMatch(session, stage.table, shape.keys);
    String rows = target.matching(match, stage.table);
    MergedKeys merged = new MergedKeys(load, stage);
    if (superseded > 0) {
      merged.refuseAmongStaged();
    }
    merged.refuseAgainst(rows, match);
    String query =
        String.format(
            "SELECT * FROM (SELECT %s, s.n, %s AS op FROM %s s LEFT JOIN %s t ON %s%s%s) d WHERE op IS NOT NULL",
            Sql.list(shape.loaded(), slot -> value(slot) + " AS " + slot.sql),
            change(),
            superseded == 0 ? stage.good() : stage.newest(),
            rows,
            match.slots("t", "s"),
            deletedKeys.join(match),
            load.sql.fence());
    target.joining(match, () -> load.materialize(DELTA, query));
    return superseded;
  }

  /** The staged rows that are not the only or the newest one of their key. */
  private long countSuperseded() {
    Supplier<Long> count =
        () ->
            session.number(
                String.format(
                    "SELECT sum(versions - 1) FROM (SELECT count(*) AS versions FROM %s s GROUP BY %s) k",
                    stage.good(), Slot.list(shape.keys, "s")));
    // Nearly every row is a group, and integers are sorted faster than they are hashed.
    return load.hasIntegerKeys() ? session.avoiding("enable_hashagg", count) : count.get();
  }

  private String value(Slot slot) {
    boolean kept = slot.onChange == OnChange.KEEP && !shape.keys.contains(slot);
    return kept
        ? "CASE WHEN NOT t.blank THEN " + slot.of("t") + " ELSE " + slot.of("s") + " END"
        : slot.of("s");
  }

  /**
   * What the staged row {@code s} does to the target's row {@code t}; NULL for nothing. A marker
   * spares a placeholder, which may have been made since an earlier run applied it.
   */
  private String change() {
    Scenario scenario = load.plan.scenario;
    String marked = shape.marked("s");
    return String.format(
        "CASE WHEN %10$s THEN 'stale' WHEN t.found IS NULL THEN CASE WHEN %1$s AND NOT %2$s THEN 'insert' END"
            + " WHEN t.blank THEN CASE WHEN NOT %2$s AND %3$s THEN 'update' END"
            + " WHEN NOT %4$s THEN NULL"
            + " WHEN NOT %5$s AND %6$s THEN 'stale'"
            + " WHEN %2$s THEN CASE WHEN %7$s AND t.scoped AND NOT t.gone THEN 'delete' END"
            + " WHEN t.gone OR %9$s OR %8$s THEN 'update' END",
        scenario.inserts(),
        marked,
        Slot.differ(shape.payload(), "s", "t"),
        scenario.updates(),
        wins("t"),
        shape.ranking.older("s", "t"),
        load.plan.deletes.isPresent(),
        Slot.differ(shape.followed(), "s", "t"),
        // Another timestamp settles it, without a look at the whole row.
        shape
            .timestamp
            .filter(shape.followed()::contains)
            .map(slot -> slot.of("s") + " <> " + slot.of("t"))
            .orElse("false"),
        load.plan.sourceWins() ? "false" : deletedKeys.buries());
  }

  @Override
  Map<String, String> ofMissingRow() {
    return Collections.emptyMap();
  }

  @Override
  Map<String, String> ofCorrectedRow() {
    return Collections.emptyMap();
  }

  /**
   * Deletes go first and inserts last, so that a unique value can pass from one row to another.
   * Where rows point at each other, it is the other way round: a parent must come before its child,
   * and go after it.
   */
  @Override
  void write(Delta delta) {
    Map<Column, String> updated = updated();
    updated.putAll(managed.deletion(false));
    ReadBack check = new ReadBack(load, target, delta);
    Runnable inserts = () -> when(delta.count("insert"), () -> insert(delta, check));
    Runnable updates =
        () ->
            when(
                delta.count("update"),
                () ->
                    check.updated(delta.update(updated, UPDATES), delta.count("update"), UPDATES));
    Runnable deletes = () -> when(delta.count("delete"), () -> delete(delta));
    boolean selfReferring = target.refersToItself();
    Rebuild rebuild = new Rebuild(load, target, delta);
    if (rebuild.isDue()) {
      boolean removes = !managed.deleted.isPresent();
      when(
          removes ? delta.count("delete") : 0, () -> new References(load, target, delta).release());
      rebuild.run(updated, removes);
      when(removes ? 0 : delta.count("delete"), deletes);
      inserts.run();
    } else {
      (selfReferring ? Stream.of(inserts, updates, deletes) : Stream.of(deletes, updates, inserts))
          .forEach(Runnable::run);
    }
  }

  private void insert(Delta delta, ReadBack check) {
    String inserts = "s.op = 'insert'";
    long written = insert(Collections.emptyMap(), " FROM " + DELTA + " s WHERE " + inserts);
    check.inserted(written, delta.count("insert"), inserts);
  }

  private void delete(Delta delta) {
    long written;
    if (managed.deleted.isPresent()) {
      written = delta.update(tombstone(), "s.op = 'delete'");
    } else {
      new References(load, target, delta).release();
      written = delta.delete();
    }
    ReadBack.requireCount(target.target.name, written, delta.count("delete"));
  }

  /** A statement without rows would still need its right, and fire its triggers. */
  private static void when(long rows, Runnable statement) {
    if (rows > 0) {
      statement.run();
    }
  }
}
