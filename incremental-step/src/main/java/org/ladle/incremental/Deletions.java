package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ladle.core.LadleException;
import org.ladle.database.Sql;
import org.ladle.incremental.Choices.Deletes;

/** Finds the keys that the source no longer has, and guards the target against a wipe-out. */
final class Deletions {
  /** Small tables change by large shares in the ordinary way. */
  private static final int ALWAYS_ALLOWED = 100;

  private final Load load;
  private final Delivery delivery;

  Deletions(Load load, Delivery delivery) {
    this.load = load;
    this.delivery = delivery;
  }

  static void requireRows(Load load, boolean sourceHasRows) {
    Plan plan = load.plan;
    if (!sourceHasRows && plan.deletes(Deletes.MISSING) && !plan.deletes.get().allowsEmptySource) {
      throw new LadleException(TEXT.get("deletes.empty_source", load.plan.target.name));
    }
  }

  /** Adds the missing keys to the delta, and gives their number. */
  long addMissing(Merge merge) {
    if (!load.plan.deletes(Deletes.MISSING) || !delivery.complete.isPresent()) {
      return 0;
    }
    Suspects suspects = delivery.complete.get();
    List<Stage> present = new ArrayList<>(Collections.singletonList(delivery.stage));
    delivery.keys.ifPresent(present::add);
    requireRows(
        load,
        suspects.cleared > 0
            || load.session.holds(
                Sql.any(present, stage -> "EXISTS (SELECT 1 FROM " + stage.table + ")")));
    Map<String, String> values = new LinkedHashMap<>(merge.ofMissingRow());
    load.shape.keys.forEach(key -> values.put(key.sql, key.of("t")));
    values.put("op", "'delete'");
    String absent =
        Sql.all(
            present,
            stage ->
                "NOT EXISTS (SELECT 1 FROM "
                    + stage.table
                    + " s WHERE "
                    + new KeyMatch(load.session, stage.table, load.shape.keys).slots("t", "s")
                    + ")");
    String insert =
        String.format(
            "INSERT INTO %s (%s) SELECT %s%s AND %s AND %s",
            Merge.DELTA,
            String.join(", ", values.keySet()),
            String.join(", ", values.values()),
            delivery.target.living(),
            suspects.include(Rows.of(load.shape.businessKeys())),
            absent);
    long missing = load.hashed(() -> load.session.update(insert));
    if (missing > 0) {
      new RunLog(load.session, load.plan).refuseOtherLoads(missing);
      delivery.target.bystanders.findAmong(Merge.DELTA);
    }
    return missing;
  }

  void guard(long deleted) {
    if (deleted <= ALWAYS_ALLOWED) {
      return;
    }
    int percent = load.plan.deletes.get().maxPercent;
    long rows = load.session.number("SELECT count(*)" + delivery.target.living());
    // With history, a run can also end versions that it has begun itself.
    if (Math.min(deleted, rows) * 100 > rows * percent && rows > ALWAYS_ALLOWED) {
      throw new LadleException(
          TEXT.get("deletes.too_many", deleted, rows, load.plan.target.name, percent));
    }
  }
}
