package org.pentaho.di.trans.step;

import java.util.List;
import org.pentaho.di.core.CheckResultInterface;
import org.pentaho.di.core.SQLStatement;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.exception.KettleStepException;
import org.pentaho.di.core.exception.KettleXMLException;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.repository.ObjectId;
import org.pentaho.di.repository.Repository;
import org.pentaho.di.trans.DatabaseImpact;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.errorhandling.StreamInterface;
import org.pentaho.metastore.api.IMetaStore;
import org.w3c.dom.Node;

public class BaseStepMeta implements Cloneable {
  @Override
  public native Object clone();

  public native StepMeta getParentStepMeta();

  public native void setChanged();

  public native String getXML() throws KettleException;

  public native void loadXML(Node step, List<DatabaseMeta> databases, IMetaStore metaStore)
      throws KettleXMLException;

  public native void readRep(
      Repository repository, IMetaStore metaStore, ObjectId step, List<DatabaseMeta> databases)
      throws KettleException;

  public native void saveRep(
      Repository repository, IMetaStore metaStore, ObjectId transformation, ObjectId step)
      throws KettleException;

  public native void getFields(
      RowMetaInterface row,
      String name,
      RowMetaInterface[] info,
      StepMeta next,
      VariableSpace space)
      throws KettleStepException;

  public native void getFields(
      RowMetaInterface row,
      String name,
      RowMetaInterface[] info,
      StepMeta next,
      VariableSpace space,
      Repository repository,
      IMetaStore metaStore)
      throws KettleStepException;

  public native void check(
      List<CheckResultInterface> remarks,
      TransMeta transMeta,
      StepMeta step,
      RowMetaInterface previous,
      String[] input,
      String[] output,
      RowMetaInterface info,
      VariableSpace space,
      Repository repository,
      IMetaStore metaStore);

  public native void analyseImpact(
      List<DatabaseImpact> impact,
      TransMeta transMeta,
      StepMeta step,
      RowMetaInterface previous,
      String[] input,
      String[] output,
      RowMetaInterface info,
      Repository repository,
      IMetaStore metaStore)
      throws KettleStepException;

  public native SQLStatement getSQLStatements(
      TransMeta transMeta,
      StepMeta step,
      RowMetaInterface previous,
      Repository repository,
      IMetaStore metaStore)
      throws KettleStepException;

  public native DatabaseMeta[] getUsedDatabaseConnections();

  public native boolean supportsErrorHandling();

  public native boolean excludeFromCopyDistributeVerification();

  public native String getDialogClassName();

  public native StepIOMetaInterface getStepIOMeta();

  public native void handleStreamSelection(StreamInterface stream);

  public native void searchInfoAndTargetSteps(List<StepMeta> steps);
}
