package org.pentaho.di.trans.step;

import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.logging.LogChannelInterface;

public interface StepInterface {
  boolean processRow(StepMetaInterface meta, StepDataInterface data) throws KettleException;

  boolean isStopped();

  boolean isSafeStopped();

  long getErrors();

  void setErrors(long errors);

  LogChannelInterface getLogChannel();
}
