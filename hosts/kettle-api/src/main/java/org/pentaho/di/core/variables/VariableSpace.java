package org.pentaho.di.core.variables;

public interface VariableSpace {
  String getVariable(String name);

  void setVariable(String name, String value);

  void copyVariablesFrom(VariableSpace space);

  String environmentSubstitute(String text);
}
