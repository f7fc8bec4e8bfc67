package org.pentaho.di.trans.step.errorhandling;

import org.pentaho.di.trans.step.StepMeta;

public interface StreamInterface {
  enum StreamType {
    TARGET
  }

  StepMeta getStepMeta();

  Object getSubject();

  void setStepMeta(StepMeta step);
}
