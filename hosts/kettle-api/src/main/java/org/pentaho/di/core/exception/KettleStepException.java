package org.pentaho.di.core.exception;

public class KettleStepException extends KettleException {
  public KettleStepException(String message, Throwable cause) {}
}
