package org.pentaho.di.trans.step.errorhandling;

import org.pentaho.di.trans.step.StepMeta;

public class Stream implements StreamInterface {
  public Stream(
      StreamType type, StepMeta step, String description, StreamIcon icon, Object subject) {}

  @Override
  public native StepMeta getStepMeta();

  @Override
  public native Object getSubject();

  @Override
  public native void setStepMeta(StepMeta step);
}
