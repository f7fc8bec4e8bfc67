package org.pentaho.di.trans.step;

import java.util.List;
import org.pentaho.di.core.CheckResultSourceInterface;
import org.pentaho.di.core.gui.Point;
import org.pentaho.di.trans.TransMeta;

public class StepMeta implements CheckResultSourceInterface {
  public StepMeta(String name, StepMetaInterface step) {}

  public native String getName();

  public native String getStepID();

  @Override
  public native Object clone();

  public native Point getLocation();

  public native void setLocation(int x, int y);

  public native void setDraw(boolean drawn);

  public native boolean isSendingErrorRowsToStep(StepMeta step);

  public native StepMetaInterface getStepMetaInterface();

  public native TransMeta getParentTransMeta();

  public native int getCopies();

  public native boolean isClustered();

  public native boolean isPartitioned();

  public native StepPartitioningMeta getStepPartitioningMeta();

  public native boolean isDoingErrorHandling();

  public native StepErrorMeta getStepErrorMeta();

  public native List<RemoteStep> getRemoteInputSteps();

  public native List<RemoteStep> getRemoteOutputSteps();
}
