package org.pentaho.di.trans;

import java.util.List;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.exception.KettleStepException;
import org.pentaho.di.core.gui.UndoInterface;
import org.pentaho.di.core.parameters.UnknownParamException;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.trans.step.StepMeta;

public class TransMeta implements VariableSpace, UndoInterface {
  public enum TransformationType {
    Normal
  }

  public native String getName();

  public native TransformationType getTransformationType();

  public native boolean isUsingUniqueConnections();

  public native boolean isSlaveTransformation();

  public native List<DatabaseMeta> getDatabases();

  public native List<StepMeta> getSteps();

  public native StepMeta findStep(String name);

  public native DatabaseMeta findDatabase(String name);

  public native String getAlternativeStepname(String name);

  public native void addStep(StepMeta step);

  public native int indexOfStep(StepMeta step);

  public native TransHopMeta findTransHop(StepMeta from, StepMeta to);

  public native TransHopMeta findTransHop(StepMeta from, StepMeta to, boolean disabledToo);

  public native void addTransHop(TransHopMeta hop);

  public native int indexOfTransHop(TransHopMeta hop);

  public native void removeTransHop(int index);

  public native List<StepMeta> findNextSteps(StepMeta step);

  public native List<StepMeta> findPreviousSteps(StepMeta step);

  public native RowMetaInterface getPrevStepFields(StepMeta step) throws KettleStepException;

  public native String[] listParameters();

  public native String getParameterDefault(String name) throws UnknownParamException;

  @Override
  public native String getVariable(String name);

  @Override
  public native void setVariable(String name, String value);

  @Override
  public native void copyVariablesFrom(VariableSpace space);

  @Override
  public native String environmentSubstitute(String text);
}
