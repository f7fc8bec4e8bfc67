package org.ladle.incremental.write.merge;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.ladle.database.schema.Column;
import org.ladle.database.session.Failure;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.WorkColumn;
import org.ladle.database.type.ColumnType.Family;
import org.ladle.incremental.plan.ColumnMapping;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.stage.KeyMatch;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.state.Count;
import org.ladle.incremental.state.Counts;
import org.ladle.incremental.warehouse.TargetTable;

/**
 * Writes many staged rows straight into a plain target, where a {@link Delta} would only copy them
 * once more. If the target refuses one, all is undone, and the usual merge finds out why.
 */
public final class DirectMerge {
  /** With fewer, the delta costs nothing, and spares an idle run its writing statements. */
  private static final long MANY_ROWS = 1000;

  private static final Failure[] REFUSALS = {
    Failure.CONSTRAINT, Failure.BAD_VALUE, Failure.TOO_LARGE, Failure.NO_RIGHT, Failure.DEADLOCK
  };

  private final TablePlan plan;
  private final ColumnMapping mapping;
  private final Workspace work;
  private final TargetTable target;
  private final StagingTable stage;

  public DirectMerge(TablePlan plan, Workspace work, TargetTable target, StagingTable stage) {
    this.plan = plan;
    this.mapping = plan.mapping;
    this.work = work;
    this.target = target;
    this.stage = stage;
  }

  /** The counts, if the rows are in. Nothing is deleted. */
  public Optional<Counts> tryIt() {
    Optional<KeyMatch> match =
        suits()
            ? Optional.of(work.match(stage.table)).filter(KeyMatch::usesIndexes)
            : Optional.empty();
    if (!match.isPresent()) {
      return Optional.empty();
    }
    new MergedKeys(plan, work, stage)
        .refuseAgainst(target.matching(match.get(), stage.table), match.get());
    AtomicReference<Counts> counts = new AtomicReference<>();
    Runnable statements =
        () -> {
          counts.set(upsert(match.get()).orElseGet(() -> updateAndInsert(match.get())));
          work.db.target().checkConstraints();
        };
    return work.db.attempt(statements, REFUSALS).isPresent()
        ? Optional.empty()
        : Optional.ofNullable(counts.get());
  }

  /** Whether each staged row is one row of the target, and the database's counts are the truth. */
  private boolean suits() {
    return stage.size() >= MANY_ROWS
        && plan.isPlain()
        && stage.hasDistinctKeys(plan.hasDistinctKeys())
        && !target.dry
        && work.db.hasSavepoints()
        && target.planned.table.filter(table -> table.isUnique(mapping.keyColumns())).isPresent()
        && target.isAllOwn()
        && !target.refersToItself()
        && !ReadBack.isNeeded(work, target)
        && !hasReplacedNulls();
  }

  private boolean hasReplacedNulls() {
    List<MappedColumn> guarded = target.replacingNulls();
    return !guarded.isEmpty()
        && work.db.has(
            " FROM "
                + stage.good()
                + " s WHERE "
                + Sql.any(guarded, mapped -> mapped.of("s") + " IS NULL"));
  }

  private Counts updateAndInsert(KeyMatch match) {
    String same = match.stored("t", "s");
    long updated =
        plan.scenario.updates() && !mapping.payload().isEmpty()
            ? target.joining(
                match,
                () ->
                    target.updates.run(
                        WorkColumn.values(mapping.payload()),
                        stage.table,
                        same + (stage.marks ? " AND s.cause IS NULL AND " : " AND ") + differs()))
            : 0;
    String lacking =
        String.format(
            " FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)",
            stage.good(), target.name.sql(), same);
    long inserted =
        plan.scenario.inserts() && updated < stage.size()
            ? target.joining(match, () -> work.db.update(insert() + lacking))
            : 0;
    return counts(inserted, updated);
  }

  /**
   * One statement for both, where the database does that faster. It locks every staged key and does
   * not tell its counts, so they are taken first.
   */
  private Optional<Counts> upsert(KeyMatch match) {
    List<MappedColumn> payload = mapping.payload();
    Optional<String> clause =
        plan.scenario.inserts()
                && plan.scenario.updates()
                && !payload.isEmpty()
                && plan.managed.ofNewRow().isEmpty()
                && stage.withoutStamps(payload).equals(payload)
            ? work.db
                .target()
                .upserting(target.name, mapping.keyColumns(), WorkColumn.values(payload))
            : Optional.empty();
    if (!clause.isPresent()) {
      return Optional.empty();
    }
    String isNew = mapping.keys.get(0).in("t") + " IS NULL";
    String query =
        String.format(
            "SELECT count(CASE WHEN %1$s THEN 1 END), count(CASE WHEN NOT %1$s AND %2$s THEN 1 END) FROM %3$s s LEFT JOIN %4$s t ON %5$s",
            isNew,
            differs(),
            stage.good(),
            target.name.sql(),
            mayBeHeld() + " AND " + match.stored("t", "s"));
    Counts counts =
        target
            .joining(
                match, () -> work.db.query(query, row -> counts(row.getLong(1), row.getLong(2))))
            .get(0);
    if (counts.changed() == 0) {
      return Optional.of(counts);
    }
    if (counts.changed() < stage.size() / 2) {
      return Optional.empty();
    }
    work.db.execute(insert() + " FROM " + stage.good() + " s" + clause.get());
    return Optional.of(counts);
  }

  /** New rows mostly have higher numbers than all others, which spares them a look. */
  private String mayBeHeld() {
    MappedColumn key = mapping.keys.get(0);
    return mapping.keys.size() == 1 && mapping.hasIntegerKeys()
        ? String.format(
            "%s <= (SELECT max(%s) FROM %s m)", key.of("s"), key.in("m"), target.name.sql())
        : Sql.ALL;
  }

  private String insert() {
    Map<Column, String> values = WorkColumn.values(mapping.loaded());
    values.putAll(plan.managed.ofNewRow());
    return work.sql.insert(target.name, values);
  }

  /** Another timestamp or whole number settles it, without a look at the whole row. */
  private String differs() {
    List<MappedColumn> compared = stage.withoutStamps(mapping.payload());
    return String.format(
        "(%s OR %s)",
        Sql.any(
            MappedColumn.where(
                mapping.payload(),
                mapped ->
                    mapping.timestamp.equals(Optional.of(mapped))
                        || (compared.contains(mapped) && mapped.type().family() == Family.INTEGER)),
            mapped -> mapped.of("s") + " <> " + mapped.in("t")),
        work.sql.differ(compared, mapped -> mapped.of("s"), mapped -> mapped.in("t")));
  }

  private static Counts counts(long inserted, long updated) {
    return Counts.NONE.plus(Count.INSERTED, inserted).plus(Count.UPDATED, updated);
  }
}
