package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.ladle.core.LadleException;
import org.ladle.core.step.RunContext;
import org.ladle.core.step.RunContext.Counter;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.incremental.Choices.Deletes;
import org.ladle.incremental.Choices.Output;

/** One run of the loader: one transaction, or one for each chunk of a first load. */
final class LoadRun {
  /** How long a run that has failed or been stopped may take to record that. */
  private static final long RECORDING_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Plan plan;
  private final RunContext context;
  private final Feed feed;
  private final boolean dry;
  private final Outcome total = new Outcome();
  private boolean commitUnknown;

  LoadRun(Plan plan, RunContext context, Feed feed) {
    this.plan = plan;
    this.context = context;
    this.feed = feed;
    this.dry = plan.isDry(context);
  }

  Outcome run() {
    try (Changes changes = new Changes()) {
      loadAll(changes);
      context.workDone();
      context.log(total.describe(plan.target.name));
      if (plan.output == Output.CHANGES) {
        changes.emit(plan.shape, context);
      } else {
        context.output(Outcome.SUMMARY).emit(total.summary());
      }
      return total;
    }
  }

  private void loadAll(Changes changes) {
    try {
      do {
        Outcome outcome = transaction(changes);
        changes.confirm();
        total.add(outcome);
        context.count(Counter.INPUT, plan.streamed ? 0 : outcome.counts.read);
        context.count(Counter.OUTPUT, dry ? 0 : outcome.counts.inserted);
        context.count(Counter.UPDATED, dry ? 0 : outcome.counts.updated);
      } while (!total.resumeKey.isEmpty());
    } catch (RuntimeException | OutOfMemoryError e) {
      RuntimeException failure = Limits.explain(e);
      recordFailure(failure);
      throw failure;
    }
  }

  /**
   * Starts over after a passing fault, unless rows have been taken or sent that cannot be again.
   */
  private Outcome transaction(Changes changes) {
    Retries retries = new Retries(context);
    while (true) {
      Outcome outcome = new Outcome();
      try (Session session = Session.openAny(plan.target.connector, context)) {
        if (!dry) {
          prepare(session);
        }
        load(new Load(plan, session, context, outcome), changes);
        return outcome;
      } catch (DatabaseException e) {
        if (outcome.committing && e.isDisconnect() && wasCommitted(outcome, e)) {
          return outcome;
        }
        if (plan.streamed || outcome.sentRejects) {
          throw e;
        }
        retries.pauseOrThrow(e);
      }
    }
  }

  /**
   * Makes Ladle's tables in a transaction of its own. No other load then waits for a long one, and
   * in MySQL no CREATE commits half a load.
   */
  private void prepare(Session session) {
    session.begin(Session.Mode.WRITE, plan.lockTimeoutSeconds);
    RunTable.ensure(session, RunTable.of(plan.target.name));
    if (plan.keepsNullRow || KeylessPlaceholders.hasSurrogate(plan, session)) {
      TableNotes.prepare(session, plan.target.name);
    }
    DeletedKeys.table(session, plan).ifPresent(SideTable::ensure);
    session.commit();
  }

  /** Finds out what became of a commit whose answer was lost: its row in the log of runs tells. */
  private boolean wasCommitted(Outcome outcome, DatabaseException loss) {
    Retries retries = new Retries(context);
    try {
      while (true) {
        try (Session session = Session.openAny(plan.target.connector, context)) {
          session.begin(Session.Mode.WRITE, plan.lockTimeoutSeconds);
          // The lock is free only once the server has ended that transaction, one way or the other.
          Statements.of(session.dialect()).lock(session, plan.target.name, true);
          return new RunLog(session, plan).has(outcome);
        } catch (DatabaseException e) {
          retries.pauseOrThrow(e);
        }
      }
    } catch (LadleException e) {
      commitUnknown = true;
      throw new LadleException(
          TEXT.get("run.commit_unknown", plan.target.name, loss.getMessage()), e);
    }
  }

  private void load(Load load, Changes changes) {
    Outcome outcome = load.outcome;
    load.begin();
    try (Rejects rejects = new Rejects(load)) {
      Optional<Delivery> delivery = deliver(load, rejects);
      if (delivery.isPresent()) {
        new Publication(load, delivery.get()).run();
        rejects.emit(delivery.get().stage);
      }
    }
    if (plan.output == Output.CHANGES) {
      changes.collect(load);
    }
    if (load.counts.rejected > 0) {
      // The next run must read the rejected rows again.
      outcome.watermarkTo = outcome.watermarkFrom;
      outcome.rowsBehind = Optional.empty();
    }
    outcome.comparedAllKeys |=
        plan.deletes(Deletes.MISSING) && outcome.strategy != Outcome.Strategy.CHUNKS;
    if (dry) {
      outcome.strategy = Outcome.Strategy.DRY_RUN;
      load.session.rollback();
    } else {
      new RunLog(load.session, plan).recordLoad(outcome);
      outcome.committing = true;
      load.session.commit();
    }
  }

  /** Stages the rows; nothing where they went straight into the target. */
  private Optional<Delivery> deliver(Load load, Rejects rejects) {
    if (!plan.source.isPresent()) {
      // The lock comes after the rows: a loader that waited for it first would stall the steps
      // before it, and with them a loader that holds it.
      Stage stage = Stage.ofRows(load);
      feed.drain(load, stage, rejects, Collections.emptySet());
      return Optional.of(
          new Delivery(TargetRows.lock(load), stage, Optional.empty(), Optional.of(Suspects.ALL)));
    }
    TargetRows target = TargetRows.lock(load);
    try (Snapshot snapshot = Snapshot.take(plan.source.get(), context)) {
      Extraction extraction = new Extraction(load, target, snapshot);
      if (!plan.streamed) {
        return extraction.read(total, rejects);
      }
      SharedRun shared = SharedRun.of(context, plan.stepName);
      try {
        return Optional.of(extraction.lend(shared, feed, rejects));
      } finally {
        shared.abandon();
      }
    }
  }

  private void recordFailure(RuntimeException failure) {
    if (dry) {
      return;
    }
    long start = System.nanoTime();
    if (!commitUnknown) {
      context.log(TEXT.get(aftermath(), plan.target.name));
    }
    try (Session session =
        Session.openAny(plan.target.connector, () -> System.nanoTime() - start > RECORDING_NANOS)) {
      session.begin(Session.Mode.WRITE, plan.lockTimeoutSeconds);
      RunTable.ensure(session, RunTable.of(plan.target.name));
      new RunLog(session, plan).recordFailure(failure, total);
      session.commit();
    } catch (LadleException e) {
      context.warn(TEXT.get("run.not_recorded", LadleException.describe(e)));
    }
  }

  /** The message that says how the rows of a failed run get into the target. */
  private String aftermath() {
    if (!plan.source.isPresent()) {
      return "run.stream_rolled_back";
    }
    if (plan.source.get().period.isPresent()) {
      return "run.period_rolled_back";
    }
    return total.resumeKey.isEmpty() ? "run.rolled_back" : "run.chunk_rolled_back";
  }
}
