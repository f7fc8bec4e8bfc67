package org.ladle.incremental.read;

import static org.ladle.incremental.settings.LoadSettings.TEXT;

import java.util.Optional;
import org.ladle.core.step.RunContext;
import org.ladle.database.sql.Sql;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.settings.Choices.AuditMode;
import org.ladle.incremental.settings.Choices.Deletes;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.state.AuditProgress;
import org.ladle.incremental.state.Position;

/** Has an Input read the rows that another finder selects. They come back over the hop. */
final class InputFinder implements ChangeFinder {
  private final TablePlan plan;
  private final RunContext context;
  private final QueryFinder selecting;
  private final IncomingHop hop;

  InputFinder(TablePlan plan, RunContext context, QueryFinder selecting, IncomingHop hop) {
    this.plan = plan;
    this.context = context;
    this.selecting = selecting;
    this.hop = hop;
  }

  @Override
  public Changes find(Position stored, Snapshot snapshot, Destination to) {
    InputHandoff input = InputHandoff.of(context, plan.run.step);
    SourceReader reader = snapshot.reader(plan.source.get());
    try {
      Selection selection = selecting.select(stored, reader, to);
      Optional<KeyScan> scan =
          plan.deletes(Deletes.MISSING)
              ? Optional.of(new KeyScan(plan, reader, to, selection.condition))
              : Optional.empty();
      String wanted = scan.map(KeyScan::widen).orElse(selection.condition);
      Optional<InputAudit> audit =
          isAudited(selection)
              ? Optional.of(new InputAudit(plan, reader, to, selection))
              : Optional.empty();
      Optional<AuditProgress> progress = audit.flatMap(each -> each.run(stored, wanted, scan));
      StagingTable stage = StagingTable.ofRows(to.work, plan);
      String sent = KeyList.either(wanted, audit.map(InputAudit::resent).orElse(Sql.NONE));
      long read = input.stage(plan, reader, sent, hop, to, stage);
      scan.ifPresent(s -> s.requireAll(stage));
      audit.ifPresent(each -> each.dropBystanders(stage, wanted));
      return QueryFinder.changes(
          Optional.of(Delivery.of(stage, scan, DifferingKeys.ALL, audit.map(each -> each.hidden))),
          read,
          selection,
          audit.isPresent() ? progress : QueryFinder.unaudited(stored, reader, selection, read));
    } finally {
      input.abandon();
    }
  }

  private boolean isAudited(Selection selection) {
    if (!selection.lowest.isPresent() || plan.source.get().audit == AuditMode.OFF) {
      return false;
    }
    Optional<String> lacking = InputAudit.lackingField(plan);
    lacking.ifPresent(field -> context.warn(TEXT.get("audit.lacks_field", field)));
    return !lacking.isPresent();
  }
}
