package org.pentaho.di.trans.steps.sort;

import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.BaseStepMeta;
import org.pentaho.di.trans.step.StepDataInterface;
import org.pentaho.di.trans.step.StepInterface;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.StepMetaInterface;

public class SortRowsMeta extends BaseStepMeta implements StepMetaInterface {
  @Override
  public native void setDefault();

  @Override
  public native StepInterface getStep(
      StepMeta step, StepDataInterface data, int copy, TransMeta transMeta, Trans trans);

  @Override
  public native StepDataInterface getStepData();

  @Override
  public native boolean cleanAfterHopFromRemove();

  @Override
  public native boolean cleanAfterHopFromRemove(StepMeta to);

  public native void allocate(int fields);

  public native String[] getFieldName();

  public native boolean[] getAscending();

  public native boolean[] getCaseSensitive();
}
