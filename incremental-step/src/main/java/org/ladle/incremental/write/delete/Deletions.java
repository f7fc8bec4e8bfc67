package org.ladle.incremental.write.delete;

import static org.ladle.incremental.settings.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ladle.core.LadleException;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.WorkColumn;
import org.ladle.incremental.plan.ColumnMapping;
import org.ladle.incremental.plan.Signature;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.read.Delivery;
import org.ladle.incremental.settings.Choices.Deletes;
import org.ladle.incremental.stage.KeyMatch;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.state.RunLog;
import org.ladle.incremental.warehouse.Respelling;
import org.ladle.incremental.warehouse.TargetTable;
import org.ladle.incremental.write.merge.Delta;
import org.ladle.incremental.write.merge.Merge;

/** Finds the keys that the source no longer has, and guards the target against a wipe-out. */
public final class Deletions {
  /** Small tables change by large shares in the ordinary way. */
  private static final int ALWAYS_ALLOWED = 100;

  private static final String ABSENT = "ladle_absent";

  private final TablePlan plan;
  private final Workspace work;
  private final TargetTable target;
  private final Delivery delivery;
  private final ColumnMapping mapping;

  public Deletions(TablePlan plan, Workspace work, TargetTable target, Delivery delivery) {
    this.plan = plan;
    this.work = work;
    this.target = target;
    this.delivery = delivery;
    this.mapping = plan.mapping;
  }

  /** Adds the missing keys to the delta, and gives their number. */
  public long addMissing(Merge merge) {
    if (!plan.deletes(Deletes.MISSING)
        || !(delivery.complete.isPresent() || delivery.doubted.isPresent())
        || !delivery.stage.isWhole()) {
      return 0;
    }

    List<StagingTable> present = new ArrayList<>(Collections.singletonList(delivery.stage));
    delivery.keys.ifPresent(present::add);
    delivery.doubted.ifPresent(
        doubted -> {
          // The target may hold a key in an older spelling than the log's.
          respell(doubted);
          delivery.keys.ifPresent(this::respell);
        });
    delivery.complete.ifPresent(
        differing ->
            plan.requireRows(
                differing.cleared > 0
                    || work.db.holds(
                        Sql.any(present, stage -> "EXISTS (SELECT 1 FROM " + stage.table + ")"))));
    Map<String, String> values = new LinkedHashMap<>(merge.ofMissingRow());
    mapping.keys.forEach(key -> values.put(key.sql, key.of("t")));
    values.put("op", "'delete'");
    String absent =
        Sql.all(
            present,
            stage ->
                "NOT EXISTS (SELECT 1 FROM "
                    + stage.table
                    + " s WHERE "
                    + work.match(stage.table).staged("t", "s")
                    + ")");
    String insert =
        String.format(
            "INSERT INTO %s (%s) SELECT %s",
            Delta.TABLE, String.join(", ", values.keySet()), String.join(", ", values.values()));
    long missing =
        delivery.doubted.isPresent()
            ? addAmong(delivery.doubted.get().table, insert, absent)
            : work.update(
                insert
                    + target.living()
                    + " AND "
                    + delivery.complete.get().inTarget
                    + " AND "
                    + absent);
    if (missing > 0) {
      new RunLog(work.db, Signature.identity(plan))
          .refuseOtherLoads(missing, plan.adviceKey("deletes.other_load"));
      target.foreignRows.findAmong(Delta.TABLE);
    }
    return missing;
  }

  private void respell(StagingTable keys) {
    new Respelling(plan, work, keys.table, mapping.keys).adoptKeysFrom(target);
  }

  /**
   * The target's index finds these few keys. Those that are present are left out first: a planner
   * expects one row of that, and would then compare each key with each.
   */
  private long addAmong(String doubted, String insert, String absent) {
    String query =
        "SELECT " + WorkColumn.list(mapping.keys, "t") + " FROM " + doubted + " t WHERE " + absent;
    if (work.fill(ABSENT, query) == 0) {
      return 0;
    }
    work.analyze(ABSENT, "");
    KeyMatch match = work.match(ABSENT);
    String rows = target.living(match, ABSENT) + " AND " + match.isIn(ABSENT, "t");
    return target.joining(match, () -> work.db.update(insert + rows));
  }

  public void guard(long deleted) {
    if (deleted <= ALWAYS_ALLOWED) {
      return;
    }
    int percent = plan.deletes.get().maxPercent;
    long rows = work.db.count(target.living());
    // With history, a run can also end versions that it has begun itself.
    if (Math.min(deleted, rows) * 100 > rows * percent && rows > ALWAYS_ALLOWED) {
      throw new LadleException(
          TEXT.get("deletes.too_many", deleted, rows, plan.target.name, percent));
    }
  }
}
