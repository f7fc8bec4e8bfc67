package org.ladle.incremental.read;

import static org.ladle.incremental.settings.LoadSettings.TEXT;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.ladle.core.step.RunContext;
import org.ladle.database.dialect.LoggedTable;
import org.ladle.database.schema.Column;
import org.ladle.database.sql.Sql;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.Source;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.settings.Choices.AuditMode;
import org.ladle.incremental.settings.Choices.Deletes;
import org.ladle.incremental.settings.Choices.Output;
import org.ladle.incremental.state.AuditProgress;
import org.ladle.incremental.state.Outcome;
import org.ladle.incremental.state.Position;

/** Reads the rows whose keys the source's log names, and compares where it cannot tell. */
final class LogFinder implements ChangeFinder {
  private final TablePlan plan;
  private final Source source;
  private final RunContext context;
  private final IncomingHop hop;
  private final ChangeFinder comparing;
  private final LogCapture capture;
  private final List<Column> key;
  private @Nullable LoggedTable table;

  /** Where this run's own chunks have got to. */
  private Position reached = Position.UNKNOWN;

  LogFinder(
      TablePlan plan,
      RunContext context,
      IncomingHop hop,
      ChangeFinder comparing,
      LogCapture capture) {
    this.plan = plan;
    this.source = plan.source.get();
    this.context = context;
    this.hop = hop;
    this.comparing = comparing;
    this.capture = capture;
    key = key(plan, source);
  }

  /** None unless a key of the log is one key of the target, whatever the session that prints it. */
  private static List<Column> key(TablePlan plan, Source source) {
    List<MappedColumn> fields =
        MappedColumn.where(plan.mapping.keyInputs(), mapped -> mapped.field.isPresent());
    boolean suits =
        plan.mapping.keyLookups().isEmpty()
            && !plan.looseKeys.isFiltered(fields)
            && fields.stream()
                .allMatch(
                    mapped ->
                        !mapped.crossesZones()
                            && source
                                .incoming
                                .find(mapped.label())
                                .filter(
                                    field ->
                                        !field.type().family().isCalendar()
                                            || mapped.type().family().isCalendar())
                                .isPresent());
    return suits ? source.fields(fields) : Collections.emptyList();
  }

  @Override
  public void locate(Position stored) {
    // Rows change while later chunks are read, so all keep the position from before the first.
    boolean resumes = stored.isUnfinished() || reached.isUnfinished();
    // Without deletes, a new row may be one that the target has kept.
    Optional<String> keyless =
        Optional.of(source.from(Sql.ALL))
            .filter(any -> plan.mapping.isKeyless() && plan.deletes(Deletes.MISSING) && mayRest());
    table =
        resumes
            ? null
            : capture.follow(source.incoming.table.get().name(), key, keyless, stored.log);
  }

  @Override
  public Changes find(Position stored, Snapshot snapshot, Destination to) {
    LoggedTable logged = table;
    if (logged == null) {
      return comparing
          .find(stored, snapshot, to)
          .reaching((reached.isUnfinished() ? reached : stored).log);
    }
    if (!stored.log.isPresent() && !stored.isFirstLoad()) {
      logged.lose(TEXT.get("log.no_position"));
    }
    logged.gap().ifPresent(reason -> report(TEXT.get("log.gap", logged.name, reason), stored));
    if (!source.filtersByRow()) {
      context.log(TEXT.get("log.gap", logged.name, TEXT.get("log.filter")));
    }
    Optional<Changes> found =
        logged.isFollowed()
                && source.filtersByRow()
                && !plan.isCheck
                && !to.target.planned.isAltered()
            ? follow(logged, stored, snapshot, to)
            : Optional.empty();
    return found.orElseGet(() -> comparing.find(stored, snapshot, to)).reaching(logged.next());
  }

  /** It is no news for a table without a key, or one that has never been followed. */
  private void report(String gap, Position stored) {
    if (stored.log.isPresent() && !plan.mapping.isKeyless()) {
      context.warn(gap);
    } else {
      context.log(gap);
    }
  }

  /** Nothing where it takes a comparison after all. */
  private Optional<Changes> follow(
      LoggedTable logged, Position stored, Snapshot snapshot, Destination to) {
    LoggedKeys keys = capture.keys(logged);
    SourceReader reader = snapshot.reader(source);
    boolean audits =
        source.audit == AuditMode.FULL || (source.audit == AuditMode.AUTO && capture.audits());
    if (audits && keys.size() == 0 && plan.mirrored.isPresent()) {
      Optional<Changes> none = SmallTableFinder.unchanged(plan, stored, reader, to);
      if (none.isPresent()) {
        return none;
      }
    }
    if (!key.isEmpty() && (audits || keys.size() > 0 || !mayRest())) {
      LoggedRows rows = new LoggedRows(plan, reader, to, key, keys, stored, audits);
      return plan.streamed ? rows.throughInput(hop) : rows.read();
    }
    // Without a key, the audit is a comparison.
    AtomicBoolean due = new AtomicBoolean(!mayRest());
    Optional<AuditProgress> progress =
        audits
            ? Optional.of(
                new AuditSchedule(plan, reader, false)
                    .run(stored.audit, false, all -> due.set(true)))
            : stored.audit;
    // A run that went another way may have brought some of the new rows already.
    if (due.get()
        || logged
            .growth()
            .filter(growth -> growth.oldRows != to.work.db.count(to.target.living()))
            .isPresent()) {
      return Optional.empty();
    }
    Optional<Delivery> added =
        logged
            .growth()
            .filter(growth -> growth.newRows > 0)
            .map(growth -> stage(growth, reader, to));
    return Optional.of(
        new Changes(
            added,
            added.map(delivery -> delivery.stage.size()).orElse(0L),
            Optional.empty(),
            new Position(stored.watermark, Collections.emptyList(), progress)));
  }

  /** None of the target's rows stands for a new one, however equal. */
  private Delivery stage(LoggedTable.Growth growth, SourceReader reader, Destination to) {
    return Delivery.keyless(
        new Transfer(plan, to.work, reader, source.from(growth.isNew)).stage(to.rejects),
        DifferingKeys.ALL.narrowed(growth.isNew, Sql.NONE, growth.oldRows),
        Optional.empty());
  }

  /** Whether the load has nothing to do while its source stays as it is. */
  private boolean mayRest() {
    return !plan.streamed
        && plan.mapping.lookups.isEmpty()
        && !plan.keepsNullRow
        && plan.output == Output.SUMMARY;
  }

  @Override
  public void committed(Outcome outcome) {
    reached = outcome.next;
    comparing.committed(outcome);
  }
}
