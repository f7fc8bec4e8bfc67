package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.SOURCE_ID_COLUMN;
import static org.ladle.incremental.LoadSettings.SOURCE_TIME_ZONE;
import static org.ladle.incremental.LoadSettings.SURROGATE_COLUMN;
import static org.ladle.incremental.LoadSettings.SURROGATE_SEQUENCE;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;

/** Brings a delivery into the target. */
final class Publication {
  private static final String DEADLOCK = "40P01";

  private final Load load;
  private final Plan plan;
  private final Session session;
  private final Delivery delivery;
  private final TargetRows target;
  private final VersionedKeys versionedKeys;
  private final List<LookupRun> lookupRuns = new ArrayList<>();

  Publication(Load load, Delivery delivery) {
    this.load = load;
    this.plan = load.plan;
    this.session = load.session;
    this.delivery = delivery;
    this.target = delivery.target;
    this.versionedKeys = new VersionedKeys(load, delivery);
  }

  void run() {
    Stage stage = delivery.stage;
    plan.shape.lookups.forEach(lookup -> lookupRuns.add(new LookupRun(load, lookup, stage)));
    lookupRuns.forEach(LookupRun::prepare);
    lookupRuns.forEach(LookupRun::resolve);
    if (plan.shape.lookups.stream().anyMatch(l -> l.isInto(plan.target.name))) {
      target.placeholders.reread();
    }
    KeyChanges keyChanges = new KeyChanges(load, delivery);
    Respelling.ofKeys(load, delivery, keyChanges);
    StaleLookups lookups = new StaleLookups(load, delivery);
    HeldVersions.restage(load, delivery);
    versionedKeys.followWinners(keyChanges);
    lookups.findOvertaken(keyChanges);
    versionedKeys.followLosers();
    KeylessPlaceholders.refuseTwins(load, delivery);
    target.bystanders.findAmong(stage.table);
    target
        .nullRow
        .map(row -> row.isClaimedBy(plan.shape, "s"))
        .ifPresent(
            claims ->
                stage.refuse(
                    " FROM " + stage.good() + " s WHERE " + claims,
                    String.join(", ", plan.shape.keyColumns()),
                    TEXT.get("null_row.claimed")));
    References.mendDangling(load, delivery);

    Merge merge =
        plan.managed
            .versions
            .<Merge>map(versions -> new HistoryMerge(load, delivery, versions))
            .orElseGet(() -> new PlainMerge(load, delivery));
    Delta delta = compare(merge, lookups, keyChanges);
    prepareTarget();
    // Without a rejected row, an older one of its key may win, so the comparison starts over.
    while (!write(merge, delta)) {
      delta = compare(merge, lookups, keyChanges);
    }
    if (!load.dry) {
      target.bystanders.refuseNewOnes();
      merge.remember();
      target.placeholders.settle(stage);
      lookups.record();
    }
    keyChanges.write();
  }

  private Delta compare(Merge merge, StaleLookups lookups, KeyChanges keyChanges) {
    Counts counts = load.counts;
    Deletions deletions = new Deletions(load, delivery);
    long passedOver = merge.compare();
    while (lookupRuns.stream().anyMatch(LookupRun::settleAgainstDelta)) {
      passedOver = merge.compare();
    }
    versionedKeys.forgetRejected();
    long missing = deletions.addMissing(merge);
    Corrections corrections = new Corrections(load, delivery);
    lookups.addTo(corrections);
    keyChanges.addTo(corrections);
    corrections.addTo(merge);
    Delta delta = new Delta(load, target);
    counts.stale = passedOver + delta.count("stale");
    counts.inserted = delta.count("insert");
    counts.updated = delta.count("update");
    counts.deleted = delta.count("delete");
    counts.marked = counts.deleted - missing;
    deletions.guard(counts.deleted);
    return delta;
  }

  private void prepareTarget() {
    if (!load.dry) {
      TargetDdl ddl = new TargetDdl(plan, target.target);
      ddl.columns().forEach(session::execute);
      ddl.indexesOfNewTable().forEach(session::execute);
      note(load, target);
    }
    boolean rehearsable = !target.isNew() && session.dialect().isPostgres();
    if (plan.keepsNullRow && (!load.dry || rehearsable)) {
      target
          .nullRow
          .get()
          .ensure(load.rehearsal, session.catalog().table(plan.target.name), nullRowSource(plan));
    }
  }

  /** The source id, where facts point at it and so each source needs a null row of its own. */
  static Optional<Slot> nullRowSource(Plan plan) {
    return plan.shape.sourceId().filter(any -> !plan.managed.surrogate.isPresent());
  }

  /** Notes what the loads of fact tables must know of the target. */
  static void note(Load load, TargetRows target) {
    Managed managed = load.plan.managed;
    if (target.isNew()) {
      target.notes.clear(load.session);
      target.placeholders.forget();
      DeletedKeys.table(load.session, load.plan).ifPresent(SideTable::clear);
    }
    Map<String, String> description = new LinkedHashMap<>();
    managed.versions.ifPresent(versions -> description.putAll(versions.notes()));
    versionsZone(load.plan)
        .ifPresent(zone -> description.put(SOURCE_TIME_ZONE.name(), zone.getId()));
    managed.sourceId.ifPresent(column -> description.put(SOURCE_ID_COLUMN.name(), column.name()));
    managed.sequence.ifPresent(
        name -> {
          description.put(SURROGATE_SEQUENCE.name(), name);
          description.put(SURROGATE_COLUMN.name(), managed.surrogate.get().name());
        });
    target.notes.describeLoad(load.session, description);
    KeylessPlaceholders.noteKey(load, target);
  }

  /** The zone whose wall clock bounds the versions, where that is known for the whole table. */
  private static Optional<ZoneId> versionsZone(Plan plan) {
    boolean zoneless =
        plan.managed.versions.filter(v -> v.from.type().family() == Family.TIMESTAMP).isPresent();
    boolean alone = !plan.managed.sourceId.isPresent() && !plan.target.filter.isPresent();
    return plan.source.filter(source -> zoneless && alone && source.knowsZone).map(s -> s.zone);
  }

  /** Whether the delta went in. If not, its bad rows have been marked. */
  private boolean write(Merge merge, Delta delta) {
    Screening screening = new Screening(load, delivery, delta);
    if (load.dry) {
      boolean sound = !screening.refuseOffenders();
      if (sound && delta.count("delete") > 0 && plan.deletes.get().removesRows) {
        new References(load, target, delta).release();
      }
      return sound;
    }
    Runnable statements =
        () -> {
          merge.write(delta);
          load.sql.checkConstraints(session);
        };
    // A deadlock undoes only these statements. The stage stays, so even a stream can try again.
    Retries retries = new Retries(load.context);
    Optional<DatabaseException> violation =
        session.attempt(statements, "23", Screening.OVERSIZED, DEADLOCK);
    while (violation.isPresent() && violation.get().is(DEADLOCK)) {
      retries.pauseOrThrow(violation.get());
      violation = session.attempt(statements, "23", Screening.OVERSIZED, DEADLOCK);
    }
    if (violation.isPresent()
        && !(violation.get().is(Screening.OVERSIZED)
            ? screening.refuseOversized()
            : screening.refuseOffenders())) {
      throw violation.get();
    }
    return !violation.isPresent();
  }
}
