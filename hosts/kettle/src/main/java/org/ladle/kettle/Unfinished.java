package org.ladle.kettle;

import java.util.List;
import org.ladle.host.Runs;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransAdapter;
import org.pentaho.di.trans.step.BaseStep;
import org.pentaho.di.trans.step.StepInterface;
import org.pentaho.di.trans.step.StepMetaDataCombi;

/**
 * Fails a transformation that is cut short with a step inside it that has not done its work. An
 * executor does not take over the errors of what it runs, and metadata injection takes only those
 * from before the stop.
 */
final class Unfinished extends TransAdapter {
  private final String step;
  private final StepInterface carrier;

  private Unfinished(String step, StepInterface carrier) {
    this.step = step;
    this.carrier = carrier;
  }

  /** Listens to the step's transformation and each around it, once however many steps ask. */
  static void watch(BaseStep step) {
    List<Trans> runs = Nesting.withCallers(step.getTrans());
    for (int i = 0; i < runs.size(); i++) {
      Trans run = runs.get(i);
      if (Runs.isFirst(run.getExtensionDataMap(), "unfinished")) {
        StepInterface carrier = i == 0 ? step : carrier(run, runs.get(i - 1));
        run.addTransListener(new Unfinished(step.getStepname(), carrier));
      }
    }
  }

  /** The step that runs the inner transformation. Kettle does not tell it for a job. */
  private static StepInterface carrier(Trans caller, Trans inner) {
    List<StepMetaDataCombi> copies = caller.getSteps();
    return copies.stream()
        .filter(copy -> inner.equals(caller.getActiveSubTransformation(copy.stepMeta.getName())))
        .findFirst()
        .orElse(copies.get(0))
        .step;
  }

  @Override
  public void transFinished(Trans run) {
    if (Stops.isCutShort(run)
        && run.getSteps().stream().noneMatch(copy -> copy.step.getErrors() > 0)) {
      carrier.getLogChannel().logError(Runs.unfinishedInside(step));
      carrier.setErrors(1);
    }
  }
}
