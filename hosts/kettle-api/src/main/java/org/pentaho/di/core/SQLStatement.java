package org.pentaho.di.core;

import org.pentaho.di.core.database.DatabaseMeta;

public class SQLStatement {
  public SQLStatement(String step, DatabaseMeta database, String sql) {}

  public native void setError(String error);
}
