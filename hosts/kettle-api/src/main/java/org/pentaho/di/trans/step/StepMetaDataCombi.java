package org.pentaho.di.trans.step;

public class StepMetaDataCombi {
  public StepMeta stepMeta;

  public StepInterface step;
}
