package org.pentaho.di.trans.step;

import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.errorhandling.StreamInterface;

public interface StepMetaInterface {
  void setDefault();

  StepInterface getStep(
      StepMeta step, StepDataInterface data, int copy, TransMeta transMeta, Trans trans);

  StepDataInterface getStepData();

  DatabaseMeta[] getUsedDatabaseConnections();

  boolean cleanAfterHopFromRemove();

  /** Not in 8.1: implement it, and call it only on Ladle's own classes. */
  boolean cleanAfterHopFromRemove(StepMeta to);

  StepIOMetaInterface getStepIOMeta();

  void handleStreamSelection(StreamInterface stream);
}
