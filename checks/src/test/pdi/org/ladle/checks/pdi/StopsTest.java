package org.ladle.checks.pdi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.step.RunContext;
import org.ladle.core.step.Surroundings;
import org.ladle.kettle.KettleSurroundings;
import org.pentaho.di.core.CheckResultInterface;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.row.RowMeta;
import org.pentaho.di.core.row.value.ValueMetaInteger;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.RemoteStep;
import org.pentaho.di.trans.step.StepAdapter;
import org.pentaho.di.trans.step.StepErrorMeta;
import org.pentaho.di.trans.step.StepInterface;
import org.pentaho.di.trans.step.StepMeta;

public class StopsTest {
  private static final String REMOTE = "Rows reach this step from another server";
  private static final String CURE = "Write the rows to a table";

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

  private void assertStoppedWithoutError() {
    assertThat(committed).isFalse();
    assertThat(canvas.running("loader").getErrors()).isZero();
    assertThat(canvas.running("loader").getStatus().name()).isEqualTo("STATUS_STOPPED");
    assertThat(canvas.trans.getResult().isStopped()).isTrue();
    assertThat(canvas.log()).contains("not complete");
  }

  private void runAndAwaitLoader() throws KettleException {
    canvas.prepare();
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
  public void case27SafeStopIsNotTheEndOfTheInput() throws Exception {
    canvas.hops(
        canvas.endless("in"), canvas.dummy("between"), loader(context -> canvas.trans.safeStop()));
    runAndAwaitLoader();

    assertStoppedWithoutError();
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

    assertStoppedWithoutError();
  }

  @Test
  public void case27StopIsNotTheEndOfTheInput() throws Exception {
    canvas.hops(canvas.endless("in"), loader(context -> canvas.trans.stopAll()));
    runAndAwaitLoader();

    assertStoppedWithoutError();
  }

  @Test
  public void case27UpstreamErrorIsNotTheEndOfTheInput() throws Exception {
    canvas.hops(canvas.csv("csv", false, "1,5", "two,5"), loader(context -> {}));
    runAndAwaitLoader();

    assertStoppedWithoutError();
    assertThat(canvas.trans.getErrors()).isPositive();
  }

  @Test
  public void stopWhileTheStepPlansIsSeenAndIsNoError() throws Exception {
    Consumer<Surroundings> planning =
        surroundings -> {
          assertThat(surroundings.stop().isStopped()).isFalse();
          canvas.trans.stopAll();
          surroundings.stop().throwIfStopped();
        };
    canvas.add("loader", new Probe(planning, (surroundings, context) -> committed.set(true)));
    runAndAwaitLoader();

    assertStoppedWithoutError();
  }

  @Test
  public void safeStopOfAParentStopsTheChild() throws Exception {
    Canvas parent = new Canvas();
    parent.hops(parent.endless("in"), parent.dummy("out")).prepare();
    canvas.hops(canvas.csv("csv", false, "1,5"), loader(context -> parent.trans.safeStop()));
    canvas.trans = new Trans(canvas.meta);
    canvas.trans.setParentTrans(parent.trans);
    runAndAwaitLoader();

    assertStoppedWithoutError();
  }

  @Test
  public void errorInsideAMappingCountsBeforeTheMappingReportsIt() throws Exception {
    Canvas inner = new Canvas();
    inner.hops(inner.csv("csv", false, "two,5"), inner.dummy("out")).run();
    canvas.hops(
        canvas.csv("mapping", false, "1,5"),
        loader(context -> canvas.trans.addActiveSubTransformation("mapping", inner.trans)));
    runAndAwaitLoader();

    assertStoppedWithoutError();
  }

  @Test
  public void rowsFromAnotherServerAreRefusedOnAClusterOfSeveralSlaves() throws Exception {
    onMasterOf(2);
    try (ServerSocket server = loopback()) {
      loaderAfter(server);

      assertThat(canvas.refusal()).contains(REMOTE, CURE).doesNotContain("Warning");
    }
  }

  @Test
  public void rowsFromTheOnlySlaveAreTakenWithAWarning() throws Exception {
    onMasterOf(1);

    assertRemoteRowIsTakenWithAWarning();
  }

  @Test
  public void rowsFromAnotherServerAreTakenWithAWarningOutsideACluster() throws Exception {
    assertRemoteRowIsTakenWithAWarning();
  }

  private void assertRemoteRowIsTakenWithAWarning() throws Exception {
    StepMeta loader;
    try (ServerSocket server = loopback()) {
      loader = loaderAfter(server);
      canvas.prepare().trans.startThreads();
      try (Socket socket = server.accept();
          DataOutputStream out = new DataOutputStream(socket.getOutputStream())) {
        RowMeta layout = new RowMeta();
        layout.addValueMeta(new ValueMetaInteger("id"));
        layout.writeMeta(out);
        layout.writeData(out, new Object[] {1L});
      }
      canvas.trans.waitUntilFinished();
    }
    List<CheckResultInterface> remarks = new ArrayList<>();
    Canvas.ladle(loader)
        .check(remarks, canvas.meta, loader, null, null, null, null, canvas.meta, null, null);

    assertThat(canvas.trans.getErrors()).isZero();
    assertThat(canvas.running("loader").getLinesRead()).isEqualTo(1);
    assertThat(committed).isTrue();
    assertThat(canvas.log()).contains("Warning: " + REMOTE, CURE);
    assertThat(remarks)
        .filteredOn(remark -> remark.getText().contains(REMOTE))
        .extracting(CheckResultInterface::getType)
        .containsExactly(CheckResultInterface.TYPE_RESULT_WARNING);
  }

  private void onMasterOf(int slaves) {
    canvas.meta.setSlaveTransformation(true);
    canvas.meta.setVariable("Internal.Cluster.Master", "Y");
    canvas.meta.setVariable("Internal.Cluster.Size", String.valueOf(slaves));
  }

  private static ServerSocket loopback() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
  }

  private StepMeta loaderAfter(ServerSocket server) {
    String port = String.valueOf(server.getLocalPort());
    StepMeta gather = canvas.dummy("gather");
    gather
        .getRemoteInputSteps()
        .add(
            new RemoteStep(
                "127.0.0.1", "", port, "far", 0, "gather", 0, "a", "b", 100, false, new RowMeta()));
    StepMeta loader = loader(context -> {});
    canvas.hops(gather, loader);
    return loader;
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
