package org.pentaho.di.trans;

import org.pentaho.di.trans.step.StepMeta;

public class TransHopMeta {
  public TransHopMeta(StepMeta from, StepMeta to) {}
}
