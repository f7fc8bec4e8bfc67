package org.pentaho.di.trans.step.errorhandling;

public enum StreamIcon {
  TARGET
}
