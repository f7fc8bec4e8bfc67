package org.pentaho.di.trans.step;

public class RemoteStep {
  public native String getTargetStep();
}
