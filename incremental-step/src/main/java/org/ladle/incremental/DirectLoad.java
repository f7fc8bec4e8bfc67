package org.ladle.incremental;

import org.ladle.database.Session;
import org.ladle.incremental.Choices.Output;

/** A first load that needs no merge: the source's COPY goes straight into the empty target. */
final class DirectLoad {
  private final Load load;
  private final TargetRows target;

  DirectLoad(Load load, TargetRows target) {
    this.load = load;
    this.target = target;
  }

  /** Whether each source row becomes one new row, as it is, and nobody asks which. */
  static boolean suits(Load load, TargetRows target) {
    Plan plan = load.plan;
    Managed managed = plan.managed;
    boolean asItIs =
        load.shape.slots.stream().allMatch(slot -> slot.isLoaded() && slot.field.isPresent())
            && managed.ofNewRow().isEmpty()
            && !managed.versions.isPresent()
            && !plan.keepsNullRow;
    boolean unwatched =
        plan.output == Output.SUMMARY
            && !(plan.hasErrorHop
                && load.shape.slots.stream().anyMatch(slot -> slot.conversion.isPresent()));
    return !load.dry
        && load.session.dialect().isPostgres()
        && asItIs
        && unwatched
        && plan.scenario.inserts()
        && plan.hasDistinctKeys()
        && !load.session.holds("EXISTS (SELECT 1 FROM " + target.target.relation() + ")")
        && !ReadBack.isNeeded(load, target);
  }

  /** Whether it worked. Where the target refuses a row, the staged way has to find out which. */
  boolean run(Transfer transfer) {
    return !load.session.attempt(() -> copy(transfer), Transfer.REFUSALS).isPresent();
  }

  private void copy(Transfer transfer) {
    Session session = load.session;
    TargetDdl ddl = new TargetDdl(load.plan, target.target);
    ddl.columns().forEach(session::execute);
    long inserted = transfer.into(target.target.name.sql(), slot -> slot.column.sql());
    load.sql.checkConstraints(session);
    // Indexes are built faster than they are kept up.
    ddl.indexesOfNewTable().forEach(session::execute);
    Publication.note(load, target);
    target.placeholders.forget();
    Deletions.requireRows(load, load.counts.read > 0);
    load.counts.inserted = inserted;
    load.outcome.strategy = Outcome.Strategy.DIRECT;
  }
}
