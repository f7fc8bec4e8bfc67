package org.ladle.incremental.read;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.ladle.core.step.RunContext;
import org.ladle.database.schema.Table;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.WorkColumn;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.Source;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.settings.Choices.AuditMode;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.state.AuditProgress;
import org.ladle.incremental.state.Position;

/**
 * Finds the rows for a table without a key, whose equal rows must all come in one run. Equal rows
 * have one timestamp, so appending can go by the watermark. Deletes and the audit take a whole
 * pass.
 */
final class KeylessFinder implements ChangeFinder {
  private static final int FEW_ROWS = 200;

  private final TablePlan plan;
  private final Source source;
  private final RunContext context;
  private final QueryFinder selecting;
  private final IncomingHop hop;

  KeylessFinder(TablePlan plan, RunContext context, QueryFinder selecting, IncomingHop hop) {
    this.plan = plan;
    this.source = plan.source.get();
    this.context = context;
    this.selecting = selecting;
    this.hop = hop;
  }

  @Override
  public Changes find(Position stored, Snapshot snapshot, Destination to) {
    try {
      return find(stored, snapshot.reader(source), to);
    } finally {
      if (plan.streamed) {
        InputHandoff.of(context, plan.run.step).abandon();
      }
    }
  }

  private Changes find(Position stored, SourceReader reader, Destination to) {
    Selection selection = selecting.select(stored, reader, to);
    boolean partial =
        selection.lowest.isPresent() && !plan.deletes.isPresent() && holdsWatermark(to);
    AtomicBoolean due = new AtomicBoolean(selection.lowest.isPresent() && !partial);
    Optional<AuditProgress> audited =
        partial && source.audit != AuditMode.OFF
            ? Optional.of(
                new AuditSchedule(plan, reader, false)
                    .run(stored.audit, selection.highestFell, all -> due.set(true)))
            : Optional.empty();
    String condition = due.get() ? Sql.ALL : selection.condition;
    Function<Long, Optional<AuditProgress>> progress =
        read ->
            audited.isPresent()
                ? audited
                : due.get()
                    ? Optional.of(AuditProgress.whole(reader.taken, read))
                    : QueryFinder.unaudited(stored, reader, selection, read);
    Optional<String> behind =
        plan.watermarkColumn()
            .filter(any -> partial && due.get())
            .map(
                mapped ->
                    OldRows.isBehind(
                        to.work.sql, mapped.staged(), source, selection.lowest.getAsLong()));
    if (plan.streamed) {
      InputHandoff input = InputHandoff.of(context, plan.run.step);
      StagingTable stage = StagingTable.ofRows(to.work, plan);
      long read = input.stage(plan, reader, condition, hop, to, stage);
      return QueryFinder.changes(
          Optional.of(Delivery.keyless(stage, DifferingKeys.ALL, behind)),
          read,
          selection,
          progress.apply(read));
    }
    reader.requireTimestamps(condition, Collections.emptyList());
    Transfer all = new Transfer(plan, to.work, reader, source.from(condition));
    if (to.direct.test(all)) {
      return QueryFinder.changes(Optional.empty(), all.rowsRead(), selection, progress.apply(0L));
    }
    DifferingKeys differing = condition.equals(Sql.ALL) ? compare(reader, to) : DifferingKeys.ALL;
    Transfer transfer =
        new Transfer(
            plan, to.work, reader, source.from("(" + condition + ") AND " + differing.atSource));
    StagingTable stage = transfer.stage(to.rejects);
    ClockStamps.find(plan, reader, to.work, stage, stage);
    long read = transfer.rowsRead() + differing.cleared;
    return QueryFinder.changes(
        Optional.of(Delivery.keyless(stage, differing, behind)),
        read,
        selection,
        progress.apply(read));
  }

  /** Otherwise a new row could equal one behind the watermark. */
  private boolean holdsWatermark(Destination to) {
    return to.target.columns().withoutNew(to.target.identity()).stream()
        .anyMatch(mapped -> mapped.label().equals(source.watermark.get().name()));
  }

  /** Here the whole row is the key, and a range's sum counts each copy. */
  private DifferingKeys compare(SourceReader reader, Destination to) {
    List<MappedColumn> columns = to.target.identity();
    if (columns.isEmpty()
        || !to.target.planned.added.isEmpty()
        || !source.incoming.table.filter(Table::isTable).isPresent()) {
      return DifferingKeys.ALL;
    }
    return Checksums.between(
            new Checksums.Columns(reader.db, source.fields(columns), Collections.emptyList()),
            new Checksums.Columns(to.work.db, WorkColumn.staged(columns), Collections.emptyList()),
            source.zone)
        .map(sums -> sums.compare(source.from(Sql.ALL), to.target.living(), isQuiet(reader, to)))
        .orElse(DifferingKeys.ALL);
  }

  /** Counting is much cheaper than a round of few sums, which many new rows would all spoil. */
  private boolean isQuiet(SourceReader reader, Destination to) {
    return Math.abs(reader.db.count(source.from(Sql.ALL)) - to.work.db.count(to.target.living()))
        <= FEW_ROWS;
  }
}
