package org.pentaho.di.trans.step;

import java.util.List;
import org.pentaho.di.core.RowSet;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.exception.KettleStepException;
import org.pentaho.di.core.logging.LogChannelInterface;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransMeta;

public class BaseStep implements VariableSpace, StepInterface {
  public BaseStep(
      StepMeta step, StepDataInterface data, int copy, TransMeta transMeta, Trans trans) {}

  public native boolean init(StepMetaInterface meta, StepDataInterface data);

  @Override
  public native boolean processRow(StepMetaInterface meta, StepDataInterface data)
      throws KettleException;

  public native String getStepname();

  public native StepMeta getStepMeta();

  public native TransMeta getTransMeta();

  public native Trans getTrans();

  public native Object[] getRow() throws KettleException;

  public native int rowsetInputSize();

  public native RowMetaInterface getInputRowMeta();

  public native void putRow(RowMetaInterface layout, Object[] row) throws KettleStepException;

  public native void putError(
      RowMetaInterface layout,
      Object[] row,
      long errors,
      String descriptions,
      String fields,
      String codes)
      throws KettleStepException;

  public native List<RowSet> getOutputRowSets();

  public native void setOutputRowSets(List<RowSet> rowSets);

  public native void setOutputDone();

  public native void stopAll();

  public native void setStopped(boolean stopped);

  @Override
  public native boolean isStopped();

  @Override
  public native boolean isSafeStopped();

  @Override
  public native long getErrors();

  @Override
  public native void setErrors(long errors);

  @Override
  public native LogChannelInterface getLogChannel();

  public native long getLinesInput();

  public native void setLinesInput(long lines);

  public native long getLinesOutput();

  public native void setLinesOutput(long lines);

  public native long getLinesUpdated();

  public native void setLinesUpdated(long lines);

  public native long incrementLinesWritten();

  public native boolean isDebug();

  public native void logBasic(String line);

  public native void logMinimal(String line);

  public native void logError(String line);

  public native void logError(String line, Throwable failure);

  @Override
  public native String getVariable(String name);

  @Override
  public native void setVariable(String name, String value);

  @Override
  public native void copyVariablesFrom(VariableSpace space);

  @Override
  public native String environmentSubstitute(String text);
}
