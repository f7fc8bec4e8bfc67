package org.ladle.kettle;

import java.util.List;
import org.ladle.core.StopSignal;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.step.StepInterface;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.StepMetaDataCombi;

/**
 * Tells whether a run was cut short anywhere. Kettle ends a step's input in the same way after the
 * last row, a safe stop and another step's error; only the steps' flags tell these apart.
 */
final class Stops implements StopSignal {
  /** Its transformation may fail without harm: that is reported in a result row. */
  private static final String EXECUTOR = "TransExecutor";

  private final Trans own;
  private final List<Trans> runs;

  Stops(Trans own) {
    this.own = own;
    this.runs = Nesting.withCallers(own);
  }

  @Override
  public boolean isStopped() {
    return runs.stream().anyMatch(Stops::isCutShort);
  }

  /** Whether the steps of this transformation are meant to finish the rows that are under way. */
  boolean isSafeStop() {
    return own.getSteps().stream().anyMatch(copy -> copy.step.isSafeStopped());
  }

  static boolean isCutShort(Trans run) {
    List<StepMetaDataCombi> copies = run.getSteps();
    if (run.isStopped() || copies == null) {
      return run.isStopped();
    }
    // By index, as a transformation inside this one may still be adding its steps.
    for (int i = 0; i < copies.size(); i++) {
      StepMetaDataCombi copy = copies.get(i);
      if (copy != null && (isCutShort(copy.step) || isCutShortInside(run, copy.stepMeta))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isCutShort(StepInterface step) {
    return step.isStopped() || step.isSafeStopped() || step.getErrors() > 0;
  }

  /** A mapping ends its output before it takes over the errors of its transformation. */
  private static boolean isCutShortInside(Trans run, StepMeta step) {
    Trans inner =
        EXECUTOR.equals(step.getStepID()) ? null : run.getActiveSubTransformation(step.getName());
    return inner != null && isCutShort(inner);
  }
}
