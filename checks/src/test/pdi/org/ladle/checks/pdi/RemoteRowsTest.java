package org.ladle.checks.pdi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import org.junit.After;
import org.junit.Test;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.row.RowMeta;
import org.pentaho.di.partition.PartitionSchema;
import org.pentaho.di.trans.ModPartitioner;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.step.RemoteStep;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.StepPartitioningMeta;

/** Kettle takes a socket that a failed server closes for the end of the rows. */
public class RemoteRowsTest {
  private final Canvas canvas = new Canvas();
  private final StepMeta loader = canvas.add("loader", new Probe((surroundings, context) -> {}));
  private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
  private final String port = String.valueOf(server.getLocalPort());

  public RemoteRowsTest() throws IOException {}

  @After
  public void closeServer() throws IOException {
    server.close();
  }

  @Test
  public void areRefusedOnAClusterOfSeveralSlaves() {
    onMasterOf(2);
    canvas.hops(gather(canvas), loader);

    assertRefused();
  }

  @Test
  public void areRefusedOnAClusterOfOneSlave() {
    onMasterOf(1);
    canvas.hops(gather(canvas), loader);

    assertRefused();
  }

  @Test
  public void areRefusedOutsideACluster() {
    canvas.hops(gather(canvas), loader);

    assertRefused();
  }

  @Test
  public void areRefusedForAPartitionedStepOutsideACluster() throws Exception {
    var schema = new PartitionSchema("two", new ArrayList<>(List.of("a", "b")));
    var partitioning = new StepPartitioningMeta("ModPartitioner", schema);
    ((ModPartitioner) partitioning.getPartitioner()).setFieldName("id");
    loader.setStepPartitioningMeta(partitioning);
    canvas.hops(gather(canvas), loader);

    assertRefused();
  }

  @Test
  public void areRefusedFromASocketReader() throws Exception {
    String address = "<hostname>127.0.0.1</hostname><port>" + port + "</port>";
    canvas.hops(canvas.add("socket", "SocketReader", address), canvas.dummy("between"), loader);

    assertRefused();
  }

  @Test
  public void areRefusedWhenAParentHandsThemIn() throws Exception {
    insideAParentWithRemoteRows();
    canvas.hops(canvas.add("handed in", "RowsFromResult", ""), loader);

    assertRefused();
  }

  @Test
  public void ofAParentDoNotConcernAStepWithItsOwnSource() throws Exception {
    insideAParentWithRemoteRows();
    canvas.hops(canvas.csv("csv", false, "1,5"), loader).run();

    assertThat(canvas.trans.getErrors()).isZero();
  }

  private void insideAParentWithRemoteRows() throws KettleException {
    Canvas parent = new Canvas();
    parent.hops(gather(parent), parent.dummy("executor")).prepare();
    canvas.trans = new Trans(canvas.meta);
    canvas.trans.setParentTrans(parent.trans);
  }

  private void assertRefused() {
    assertThat(canvas.refusal())
        .contains("Rows reach this step from another server", "Write the rows to a table");
  }

  private void onMasterOf(int slaves) {
    canvas.meta.setSlaveTransformation(true);
    canvas.meta.setVariable("Internal.Cluster.Master", "Y");
    canvas.meta.setVariable("Internal.Cluster.Size", String.valueOf(slaves));
  }

  private StepMeta gather(Canvas on) {
    StepMeta gather = on.dummy("gather");
    gather
        .getRemoteInputSteps()
        .add(
            new RemoteStep(
                "127.0.0.1", "", port, "far", 0, "gather", 0, "a", "b", 100, false, new RowMeta()));
    return gather;
  }
}
