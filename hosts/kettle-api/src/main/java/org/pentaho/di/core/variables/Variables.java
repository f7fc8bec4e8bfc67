package org.pentaho.di.core.variables;

public class Variables implements VariableSpace {
  @Override
  public native String getVariable(String name);

  @Override
  public native void setVariable(String name, String value);

  @Override
  public native void copyVariablesFrom(VariableSpace space);

  @Override
  public native String environmentSubstitute(String text);
}
