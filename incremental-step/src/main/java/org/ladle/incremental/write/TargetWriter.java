package org.ladle.incremental.write;

import static org.ladle.incremental.settings.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ladle.core.step.RunContext;
import org.ladle.database.session.DatabaseException;
import org.ladle.database.session.Failure;
import org.ladle.database.session.Retries;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.read.Delivery;
import org.ladle.incremental.read.HiddenKeys;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.state.Count;
import org.ladle.incremental.state.Counts;
import org.ladle.incremental.warehouse.TargetTable;
import org.ladle.incremental.write.delete.DanglingParents;
import org.ladle.incremental.write.delete.Deletions;
import org.ladle.incremental.write.delete.OrphanedFacts;
import org.ladle.incremental.write.delete.RepointedFacts;
import org.ladle.incremental.write.lookup.HeldVersions;
import org.ladle.incremental.write.lookup.KeylessPlaceholders;
import org.ladle.incremental.write.lookup.LookupRun;
import org.ladle.incremental.write.lookup.RenamedRows;
import org.ladle.incremental.write.lookup.StaleLookups;
import org.ladle.incremental.write.lookup.VersionedKeys;
import org.ladle.incremental.write.merge.Corrections;
import org.ladle.incremental.write.merge.Delta;
import org.ladle.incremental.write.merge.DirectMerge;
import org.ladle.incremental.write.merge.KeyChanges;
import org.ladle.incremental.write.merge.Merge;
import org.ladle.incremental.write.merge.Rebuild;

/** Brings a delivery into the target. */
public final class TargetWriter {
  private final TablePlan plan;
  private final Workspace work;
  private final TargetTable target;
  private final Delivery delivery;
  private final StagingTable stage;
  private final Relatives relatives;
  private final RunContext context;
  private final KeyChanges keyChanges;
  private final VersionedKeys versionedKeys;
  private final List<LookupRun> lookups = new ArrayList<>();

  /** Those of the delta that was worked out last. */
  private Counts counts = Counts.NONE;

  private Healing healing = Healing.NONE;
  private boolean hasRebuilt;

  public TargetWriter(
      TablePlan plan,
      Workspace work,
      TargetTable target,
      Delivery delivery,
      Relatives relatives,
      RunContext context) {
    this.relatives = relatives;
    this.plan = plan;
    this.work = work;
    this.target = target;
    this.delivery = delivery;
    this.stage = delivery.stage;
    this.context = context;
    keyChanges = new KeyChanges(plan.mapping, work, target, stage);
    versionedKeys = new VersionedKeys(plan, work, target, stage);
  }

  /** Gives the counts, apart from the rows read and rejected. */
  public Counts run() {
    lookUp();
    StaleLookups unread = new StaleLookups(plan, work, target, stage);
    alignKeys(unread);
    protectSpecialRows();
    Optional<Counts> direct =
        onlyInsertsAndUpdates()
            ? new DirectMerge(plan, work, target, stage).tryIt()
            : Optional.empty();
    if (direct.isPresent()) {
      prepareTarget();
      return direct.get();
    }
    return byDelta(unread);
  }

  /** Whether nothing is to be deleted, renamed, counted as healed, or to wait for another table. */
  private boolean onlyInsertsAndUpdates() {
    return !(plan.deletes.isPresent()
            && (delivery.complete.isPresent() || delivery.doubted.isPresent()))
        && !delivery.hidden.flatMap(HiddenKeys::table).isPresent()
        && keyChanges.isEmpty()
        && relatives.allowAllWrites();
  }

  private Counts byDelta(StaleLookups unread) {
    Merge merge = Merges.of(plan, work, target, stage);
    Delta delta = compare(merge, unread);
    prepareTarget();
    relatives.holdBack(target, delta);

    // Without a rejected row, an older one of its key may win, so the comparison starts over.
    while (!write(merge, delta)) {
      delta = compare(merge, unread);
    }
    if (!target.dry) {
      target.foreignRows.refuseNewOnes();
      merge.remember();
      target.placeholders.settle(stage);
      unread.record();
    }
    keyChanges.write();
    if (counts.get(Count.STALE) > 0 && plan.mirrored.isPresent()) {
      Ties.refuse(plan, work, stage);
    } else if (counts.get(Count.STALE) > 0) {
      Ties.warning(plan, work, stage).ifPresent(context::warn);
    }
    if (healing.count > 0) {
      context.warn(healing.warning);
    }
    return counts.plus(Count.LOOKUP_MISSES, lookups.stream().mapToLong(LookupRun::misses).sum());
  }

  /** Writes what had to wait for other tables, and is in the delta's table again. */
  void resume() {
    write(Merges.of(plan, work, target, stage), new Delta(plan.mapping, work, target));
  }

  public boolean hasRebuilt() {
    return hasRebuilt;
  }

  private void lookUp() {
    if (plan.isCheck && plan.goesByTimestamp()) {
      new RenamedRows(plan, work, target, stage).follow();
    }
    plan.mapping.lookups.forEach(
        lookup -> lookups.add(new LookupRun(plan, work, target, stage, lookup)));
    lookups.forEach(LookupRun::prepare);
    lookups.forEach(LookupRun::resolve);
    if (plan.mapping.lookups.stream().anyMatch(lookup -> lookup.isInto(target.name))) {
      target.placeholders.reread();
    }
  }

  /** Gives each staged row the key under which the target has it, in spelling and in version. */
  private void alignKeys(StaleLookups unread) {
    keyChanges.respell(plan);
    new RepointedFacts(plan, work, target).keep(stage);
    HeldVersions.restage(plan.mapping, work, target, stage);
    versionedKeys.followWinners(keyChanges);
    unread.findOvertaken(keyChanges);
    versionedKeys.followLosers();
  }

  /**
   * Keeps staged rows from doubling a placeholder, and from overwriting somebody else's row or the
   * null row.
   */
  private void protectSpecialRows() {
    KeylessPlaceholders.refuseTwins(plan, work, target, stage);
    target.foreignRows.findAmong(stage.table);
    target
        .nullRow
        .map(row -> row.isClaimedBy(plan.mapping, "s"))
        .ifPresent(
            claims ->
                stage.refuse(
                    " FROM " + stage.good() + " s WHERE " + claims,
                    String.join(", ", plan.mapping.keyColumns()),
                    TEXT.get("null_row.claimed")));
    DanglingParents.mend(plan, work, target, stage);
  }

  private Delta compare(Merge merge, StaleLookups unread) {
    long passedOver = merge.compare();
    while (lookups.stream().anyMatch(LookupRun::settleAgainstDelta)) {
      passedOver = merge.compare();
    }
    versionedKeys.forgetRejected();
    Deletions deletions = new Deletions(plan, work, target, delivery);
    long missing = deletions.addMissing(merge);
    Corrections corrections = new Corrections(plan.mapping, work, target, stage);
    unread.addTo(corrections);
    keyChanges.addTo(corrections);
    long corrected = corrections.addTo(merge);
    Delta delta = new Delta(plan.mapping, work, target);
    healing =
        delivery
            .hidden
            .map(keys -> Healing.of(plan, work, target, delta, keys))
            .orElse(Healing.NONE);
    counts =
        Counts.NONE
            .plus(Count.HEALED, healing.count)
            .plus(Count.STALE, passedOver + delta.count("stale"))
            .plus(Count.INSERTED, delta.count("insert"))
            .plus(Count.UPDATED, delta.count("update"))
            .plus(Count.DELETED, delta.count("delete"))
            .plus(Count.MARKED, delta.count("delete") - missing)
            .plus(Count.UNREAD, corrected);
    deletions.guard(delta.count("delete"));
    return delta;
  }

  private void prepareTarget() {
    TargetSetup setup = new TargetSetup(plan, work, target);
    if (!target.dry) {
      setup.addColumns();
      setup.finish();
    }
    setup.ensureNullRow();
  }

  /** Whether the delta went in. If not, its bad rows have been marked. */
  private boolean write(Merge merge, Delta delta) {
    if (delta.changed() == 0) {
      return true;
    }
    ConstraintCheck check = new ConstraintCheck(plan, work, target, stage, delta);
    OrphanedFacts facts = new OrphanedFacts(plan, work, target, delta, context::log);
    boolean written =
        target.dry
            ? rehearse(delta, check, facts)
            : !check.refuseReplacedNulls() && apply(merge, delta, check, facts);
    counts = counts.plus(Count.REPOINTED, facts.repointed());
    return written;
  }

  private boolean rehearse(Delta delta, ConstraintCheck check, OrphanedFacts facts) {
    boolean sound = !check.refuseOffenders();
    if (sound && delta.count("delete") > 0 && plan.deletes.get().removesRows) {
      facts.release();
    }
    return sound;
  }

  private boolean apply(Merge merge, Delta delta, ConstraintCheck check, OrphanedFacts facts) {
    Rebuild rebuild =
        new Rebuild(
            plan.mapping,
            work,
            target,
            delta,
            plan.rebuildPercent.filter(any -> !delivery.isChunk()),
            context::log);
    Runnable statements = () -> merge.write(delta, rebuild, facts::release);
    if (!work.db.hasSavepoints()) {
      return applyChecked(statements, delta, check);
    }
    Optional<DatabaseException> violation = attempt(statements);
    violation.ifPresent(any -> relatives.suspect());
    if (violation.isPresent() && check.findsCause(violation.get())) {
      return false;
    }
    if (violation.isPresent() && !plan.managed.versions.isPresent()) {
      // No row is at fault in the end, so rows may only be in each other's way.
      UniqueValues unique = new UniqueValues(plan.mapping, work, target, delta, removesLast(delta));
      if (unique.change()) {
        violation =
            attempt(
                () -> {
                  unique.release();
                  statements.run();
                });
      }
    }
    if (violation.isPresent()) {
      throw violation.get();
    }
    hasRebuilt = rebuild.hasRun();
    return true;
  }

  /** Where a violation would end the transaction, its causes are sought before the write. */
  private boolean applyChecked(Runnable statements, Delta delta, ConstraintCheck check) {
    if (check.refuseOffenders()) {
      return false;
    }
    if ((delta.count("update") > 1 || removesLast(delta)) && !plan.managed.versions.isPresent()) {
      new UniqueValues(plan.mapping, work, target, delta, removesLast(delta)).releaseWanted();
    }
    statements.run();
    return true;
  }

  /** Whether rows are removed only after others have been written, and so may be in their way. */
  private boolean removesLast(Delta delta) {
    return delta.putsOffDeletes()
        || (delta.count("delete") > 0 && plan.deletes.get().removesRows && target.refersToItself());
  }

  /** A deadlock undoes only these statements. The stage stays, so even a stream can try again. */
  private Optional<DatabaseException> attempt(Runnable statements) {
    Retries retries = new Retries(context, context::warn);
    while (true) {
      Optional<DatabaseException> violation =
          work.db.attempt(
              () -> {
                statements.run();
                work.db.target().checkConstraints();
              },
              Failure.CONSTRAINT,
              Failure.TOO_LARGE,
              Failure.DEADLOCK);
      if (!violation.filter(failure -> failure.is(Failure.DEADLOCK)).isPresent()) {
        return violation;
      }
      retries.pauseOrThrow(violation.get());
    }
  }
}
