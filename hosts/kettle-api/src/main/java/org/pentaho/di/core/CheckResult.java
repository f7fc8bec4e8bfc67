package org.pentaho.di.core;

public class CheckResult implements CheckResultInterface {
  public CheckResult(int type, String text, CheckResultSourceInterface source) {}
}
