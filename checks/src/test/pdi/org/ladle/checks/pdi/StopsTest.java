package org.ladle.checks.pdi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.step.RunContext;
import org.ladle.core.step.Surroundings;
import org.ladle.kettle.KettleSurroundings;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepAdapter;
import org.pentaho.di.trans.step.StepErrorMeta;
import org.pentaho.di.trans.step.StepInterface;
import org.pentaho.di.trans.step.StepMeta;

public class StopsTest {
  @Rule public final Timeout hang = Timeout.seconds(180);
  private final Canvas canvas = new Canvas();
  private final AtomicBoolean committed = new AtomicBoolean();

  /** Reads all rows, does something after the first, and commits if the input was complete. */
  private StepMeta loader(Consumer<RunContext> meanwhile) {
    return canvas.add(
        "loader",
        new Probe(
            (surroundings, context) -> {
              context.take();
              meanwhile.accept(context);
              boolean more = true;
              while (more) {
                more = context.take() != null;
              }
              committed.set(true);
            }));
  }

  private void assertStoppedWithAnError() {
    assertStopped();
    assertThat(canvas.running("loader").getErrors()).isOne();
    assertThat(canvas.log()).contains("Run it again");
  }

  private void assertStopped() {
    assertThat(committed).isFalse();
    assertThat(canvas.running("loader").getStatus().name()).isEqualTo("STATUS_STOPPED");
    assertThat(canvas.trans.getResult().isStopped()).isTrue();
    assertThat(canvas.log()).contains("not complete");
  }

  private void runAndAwaitLoader() throws KettleException {
    canvas.prepare();
    finishAndAwaitLoader();
  }

  private void finishAndAwaitLoader() throws KettleException {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    canvas
        .running("loader")
        .addStepListener(
            new StepAdapter() {
              @Override
              public void stepFinished(Trans trans, StepMeta step, StepInterface copy) {
                copy.setRunning(false);
                ended.complete(null);
              }
            });
    canvas.finish();
    ended.join();
  }

  @Test
  public void completeInputEndsWithNull() throws Exception {
    canvas.hops(canvas.csv("csv", false, "1,5", "2,5"), loader(context -> {})).run();

    assertThat(committed).isTrue();
    assertThat(canvas.trans.getResult().isStopped()).isFalse();
  }

  @Test
  public void safeStopIsNotTheEndOfTheInput() throws Exception {
    canvas.hops(
        canvas.endless("in"), canvas.dummy("between"), loader(context -> canvas.trans.safeStop()));
    runAndAwaitLoader();

    assertStoppedWithAnError();
    assertThat(canvas.trans.getResult().isSafeStop()).isTrue();
  }

  @Test
  public void stepThatGivesUpAtASafeStopLetsTheStepsBeforeItEnd() throws Exception {
    canvas.meta.setSizeRowset(10);
    canvas.hops(
        canvas.endless("in"),
        canvas.dummy("between"),
        loader(
            context -> {
              while (canvas.running("in").getLinesWritten() < 20) {
                Thread.onSpinWait();
              }
              canvas.trans.safeStop();
              context.throwIfStopped();
            }));
    runAndAwaitLoader();

    assertStoppedWithAnError();
  }

  @Test
  public void stopIsNotTheEndOfTheInput() throws Exception {
    canvas.hops(canvas.endless("in"), loader(context -> canvas.trans.stopAll()));
    runAndAwaitLoader();

    assertStoppedWithAnError();
  }

  @Test
  public void upstreamErrorIsNotTheEndOfTheInputAndStaysTheOnlyError() throws Exception {
    canvas.hops(canvas.csv("csv", false, "1,5", "two,5"), loader(context -> {}));
    runAndAwaitLoader();

    assertStopped();
    assertThat(canvas.running("loader").getErrors()).isZero();
    assertThat(canvas.running("csv").getErrors()).isPositive();
  }

  @Test
  public void stopWhileTheStepPlansIsAnError() throws Exception {
    Consumer<Surroundings> planning =
        surroundings -> {
          assertThat(surroundings.stop().isStopped()).isFalse();
          canvas.trans.stopAll();
          surroundings.stop().throwIfStopped();
        };
    canvas.add("loader", new Probe(planning, (surroundings, context) -> committed.set(true)));
    runAndAwaitLoader();

    assertStoppedWithAnError();
  }

  @Test
  public void safeStopOfAParentStopsTheChild() throws Exception {
    Canvas parent = new Canvas();
    parent.hops(parent.endless("in"), parent.dummy("out")).prepare();
    canvas.hops(canvas.csv("csv", false, "1,5"), loader(context -> parent.trans.safeStop()));
    canvas.trans = new Trans(canvas.meta);
    canvas.trans.setParentTrans(parent.trans);
    runAndAwaitLoader();

    assertStoppedWithAnError();
  }

  @Test
  public void errorInsideAMappingCountsBeforeTheMappingReportsIt() throws Exception {
    Canvas inner = new Canvas();
    inner.hops(inner.csv("csv", false, "two,5"), inner.dummy("out")).run();
    canvas.hops(
        canvas.csv("mapping", false, "1,5"),
        loader(context -> canvas.trans.addActiveSubTransformation("mapping", inner.trans)));
    runAndAwaitLoader();

    assertStoppedWithAnError();
  }

  @Test
  public void stopBeforeTheFirstRowIsAnError() throws Exception {
    canvas.hops(canvas.endless("in"), loader(context -> {})).prepare();
    canvas.trans.stopAll();
    finishAndAwaitLoader();

    assertStoppedWithAnError();
  }

  @Test
  public void stepThatGivesWayToAFailingPeerLeavesTheErrorToIt() throws Exception {
    StepMeta failing =
        canvas.add(
            "failing",
            new Probe(
                (surroundings, context) -> {
                  while (!canvas.log().contains("loader.0 - ")) {
                    Thread.onSpinWait();
                  }
                  throw new LadleException("the cause");
                }));
    canvas.hops(givingWay(), loader(context -> {}), failing).run();

    assertThat(canvas.trans.getErrors()).isOne();
    assertThat(canvas.log()).contains("the cause").doesNotContain("Run it again");
  }

  @Test
  public void stepThatGivesWayFailsTheRunIfNoOtherDoes() throws Exception {
    givingWay();
    canvas.run();

    assertThat(canvas.trans.getErrors()).isOne();
  }

  /** Ends as an Input does whose loader has taken the snapshot away. */
  private StepMeta givingWay() {
    return canvas.add(
        "input",
        new Probe(
            (surroundings, context) -> {
              throw new StoppedException();
            }));
  }

  @Test
  public void stopAfterTheCommitIsNoError() throws Exception {
    canvas.hops(
        canvas.endless("in"),
        loader(
            context -> {
              context.workDone();
              canvas.trans.stopAll();
            }));
    runAndAwaitLoader();

    assertThat(canvas.trans.isStopped()).isTrue();
    assertThat(canvas.trans.getErrors()).isZero();
  }

  @Test
  public void previewThatIsStoppedHasNoError() throws Exception {
    canvas.hops(canvas.endless("in"), loader(context -> canvas.trans.stopAll()));
    canvas.trans = new Trans(canvas.meta);
    canvas.trans.setPreview(true);
    runAndAwaitLoader();

    assertStopped();
    assertThat(canvas.trans.getErrors()).isZero();
  }

  @Test
  public void eachStepThatAStopCutsShortHasAnError() throws Exception {
    StepMeta filter =
        canvas.add(
            "filter",
            "SortedDuplicateFilter",
            "<timestamp_field>id</timestamp_field><keys><key><name>id</name></key></keys>");
    canvas.hops(canvas.endless("in"), filter);
    canvas.hops(canvas.endless("other"), loader(context -> canvas.trans.stopAll()));
    runAndAwaitLoader();

    assertStoppedWithAnError();
    assertThat(canvas.running("filter").getErrors()).isOne();
  }

  @Test
  public void previewIsSeenThroughParents() throws Exception {
    AtomicBoolean preview = new AtomicBoolean();
    canvas.hops(
        canvas.csv("csv", false, "1,5"), loader(context -> preview.set(context.isPreview())));
    Trans parent = new Trans(new TransMeta());
    parent.setPreview(true);
    canvas.trans = new Trans(canvas.meta);
    canvas.trans.setParentTrans(parent);
    canvas.run();

    assertThat(preview).isTrue();
  }

  @Test
  public void rejectedRowsGoDownTheErrorHopWithColumnAndCause() throws Exception {
    rejecting("");
    canvas.run();

    assertThat(canvas.rows("bad"))
        .containsExactly(
            "id=1 ts=5 cause=too long column=ts", "id=2 ts=5 cause=too long column=ts");
    assertThat(canvas.running("loader").getLinesRejected()).isEqualTo(2);
    assertThat(committed).isTrue();
  }

  @Test
  public void errorHopsLimitEndsTheStepBeforeItCommits() throws Exception {
    rejecting("1");
    canvas.run();

    assertThat(committed).isFalse();
    assertThat(canvas.trans.getErrors()).isPositive();
  }

  @Test
  public void limitInPercentIsRefusedWhereNoRowsComeIn() throws Exception {
    StepErrorMeta errors = rejecting("").getStepErrorMeta();
    errors.setMaxPercentErrors("10");
    errors.setMinPercentRows("100");
    canvas.meta.findTransHopTo(canvas.meta.findStep("loader")).setEnabled(false);

    assertThat(canvas.refusal()).contains("Max % errors", "Max nr errors");
  }

  @Test
  public void limitInPercentCountsIncomingRows() throws Exception {
    rejecting("").getStepErrorMeta().setMaxPercentErrors("60");
    canvas.run();

    assertThat(canvas.running("loader").getLinesRejected()).isEqualTo(2);
    assertThat(committed).isFalse();
  }

  @Test
  public void disabledErrorHopCountsAsNone() throws Exception {
    StepMeta loader = rejecting("");
    Surroundings surroundings =
        KettleSurroundings.designing(
            Canvas.ladle(loader), SettingValues.EMPTY, canvas.meta, loader);
    assertThat(surroundings.hasErrorHop()).isTrue();
    assertThat(surroundings.nextSteps()).isEmpty();

    canvas.meta.findTransHopFrom(loader).setEnabled(false);

    assertThat(surroundings.hasErrorHop()).isFalse();
  }

  private StepMeta rejecting(String limit) throws Exception {
    StepMeta loader =
        canvas.add(
            "loader",
            new Probe(
                (surroundings, context) -> {
                  for (Object[] row : List.of(context.take(), context.take())) {
                    context.reject(context.takenLayout(), row, "ts", "too long");
                  }
                  committed.set(true);
                }));
    StepMeta bad = canvas.dummy("bad");
    StepErrorMeta errors =
        new StepErrorMeta(canvas.meta, loader, bad, null, "cause", "column", null);
    errors.setEnabled(true);
    errors.setMaxErrors(limit);
    loader.setStepErrorMeta(errors);
    canvas.hops(canvas.csv("csv", true, "1,5", "2,5"), loader, bad);
    return loader;
  }
}
