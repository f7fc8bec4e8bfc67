package org.pentaho.di.trans.step;

public class StepErrorMeta {
  public native StepMeta getTargetStep();

  public native String getMaxPercentErrors();

  public native void setTargetStep(StepMeta step);
}
