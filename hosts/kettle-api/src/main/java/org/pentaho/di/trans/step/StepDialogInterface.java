package org.pentaho.di.trans.step;

public interface StepDialogInterface {
  String open();
}
