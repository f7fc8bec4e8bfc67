package org.pentaho.di.trans.step;

import java.util.List;
import org.pentaho.di.trans.step.errorhandling.StreamInterface;

public class StepIOMeta implements StepIOMetaInterface {
  public StepIOMeta(
      boolean inputAcceptor,
      boolean outputProducer,
      boolean inputOptional,
      boolean sortedDataRequired,
      boolean inputDynamic,
      boolean outputDynamic) {}

  public native void addStream(StreamInterface stream);

  @Override
  public native List<StreamInterface> getTargetStreams();
}
