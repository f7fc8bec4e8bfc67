package org.ladle.incremental.write;

import org.ladle.incremental.plan.ManagedColumns;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.read.Transfer;
import org.ladle.incremental.settings.Choices.Output;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.warehouse.Placeholders;
import org.ladle.incremental.warehouse.TargetTable;
import org.ladle.incremental.write.merge.ReadBack;

/** A first load that needs no merge: the source's rows go straight into the empty target. */
public final class DirectLoad {
  private final TablePlan plan;
  private final Workspace work;
  private final TargetTable target;
  private long inserted;
  private boolean hasLoaded;

  public DirectLoad(TablePlan plan, Workspace work, TargetTable target) {
    this.plan = plan;
    this.work = work;
    this.target = target;
  }

  /**
   * Whether the rows are in. Where the target refuses one, the staged way has to find out which.
   */
  public boolean tryWith(Transfer transfer) {
    hasLoaded = suits() && transfer.attempt(() -> copy(transfer));
    return hasLoaded;
  }

  public boolean hasLoaded() {
    return hasLoaded;
  }

  public long inserted() {
    return inserted;
  }

  /** Whether each source row becomes one new row, as it is, and nobody asks which. */
  private boolean suits() {
    ManagedColumns managed = plan.managed;
    boolean asItIs =
        plan.mapping.columns.stream()
                .allMatch(mapped -> mapped.isLoaded() && mapped.field.isPresent())
            && managed.ofNewRow().isEmpty()
            && !managed.versions.isPresent()
            && !plan.keepsNullRow;
    boolean unwatched =
        plan.output == Output.SUMMARY
            && !(plan.hasErrorHop
                && plan.mapping.columns.stream().anyMatch(mapped -> mapped.conversion.isPresent()));
    return !target.dry
        && hasBulkPath()
        && asItIs
        && unwatched
        && plan.scenario.inserts()
        && (plan.hasDistinctKeys() || plan.mapping.isKeyless())
        && !work.db.has(" FROM " + target.planned.relation())
        && !ReadBack.isNeeded(work, target);
  }

  private boolean hasBulkPath() {
    return work.db.bulkCopy().isPresent() || work.db.target().directInsert().isPresent();
  }

  private void copy(Transfer transfer) {
    TargetSetup setup = new TargetSetup(plan, work, target);
    setup.addColumns();
    Runnable indexing =
        work.db.target().deferIndexes(target.name, () -> !target.isNew() && transfer.isLarge());
    inserted = transfer.into(target.name);
    work.db.target().checkConstraints();
    // Indexes are built faster than they are kept up.
    indexing.run();
    setup.finish();
    Placeholders.forget(work.db, target.name);
    plan.requireRows(transfer.rowsRead() > 0);
  }
}
