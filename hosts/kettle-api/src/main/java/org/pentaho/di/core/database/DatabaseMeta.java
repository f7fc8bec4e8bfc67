package org.pentaho.di.core.database;

import java.util.Map;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.repository.ObjectId;

public class DatabaseMeta {
  public native String getName();

  public native void setName(String name);

  public native String getPluginId();

  public native String getPassword();

  public native String getPreferredSchemaName();

  public native ObjectId getObjectId();

  public native Map<String, String> getExtraOptions();

  public native void addExtraOption(String databaseType, String option, String value);

  public native void setUsingConnectionPool(boolean pooled);

  public native void shareVariablesWith(VariableSpace space);

  @Override
  public native Object clone();
}
