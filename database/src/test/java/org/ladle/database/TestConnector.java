package org.ladle.database;

import java.sql.Connection;
import java.sql.SQLException;
import org.ladle.core.step.Connector;

/** A host's connection that opens as a test says. */
public record TestConnector(String name, Opener opener) implements Connector {
  public interface Opener {
    Connection open() throws SQLException;
  }

  @Override
  public Connection open() throws SQLException {
    return opener.open();
  }
}
