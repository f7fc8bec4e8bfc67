package org.ladle.kettle;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepMeta;

/** Rows from another server. A socket that a failed server closes looks like the end of them. */
final class RemoteRows {
  private static final String SOCKET_READER = "SocketReader";

  /** The steps through which a transformation gets rows from the one around it. */
  private static final List<String> ENTRANCES =
      Arrays.asList("MappingInput", "RowsFromResult", "Injector");

  private final TransMeta transMeta;
  private final StepMeta self;

  RemoteRows(TransMeta transMeta, StepMeta self) {
    this.transMeta = transMeta;
    this.self = self;
  }

  /**
   * Whether the step could take a part of such rows for all, in a run that ends well.
   *
   * @param runs the step's transformation and those around it, once they run
   */
  boolean mayGoMissing(List<Trans> runs) {
    // A partitioned step is a filter, which commits nothing, and a cluster's job sees all failures.
    if (self.isPartitioned() && transMeta.isSlaveTransformation()) {
      return false;
    }
    Set<StepMeta> before = new Neighbours(transMeta, self).upstream();
    if (receives(self) || before.stream().anyMatch(RemoteRows::receives)) {
      return true;
    }
    return before.stream().anyMatch(step -> ENTRANCES.contains(step.getStepID()))
        && runs.stream()
            .skip(1)
            .flatMap(parent -> parent.getTransMeta().getSteps().stream())
            .anyMatch(RemoteRows::receives);
  }

  private static boolean receives(StepMeta step) {
    return !step.getRemoteInputSteps().isEmpty() || SOCKET_READER.equals(step.getStepID());
  }
}
