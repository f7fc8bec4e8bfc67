package org.pentaho.di.core.database;

import java.sql.Connection;
import org.pentaho.di.core.exception.KettleDatabaseException;
import org.pentaho.di.core.logging.LoggingObjectInterface;
import org.pentaho.di.core.variables.VariableSpace;

public class Database {
  public Database(LoggingObjectInterface parent, DatabaseMeta database) {}

  public native void shareVariablesWith(VariableSpace space);

  public native void connect() throws KettleDatabaseException;

  public native Connection getConnection();

  public native void disconnect();
}
