package org.ladle.view;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.ladle.core.step.Connector;

/** An application's transaction that stays open while a test goes on. */
final class OpenTransaction implements AutoCloseable {
  private final Connection connection;

  OpenTransaction(Connector database, String sql) {
    try {
      connection = database.open();
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    execute(sql);
  }

  /** Gives the first value of the result, if there is one. */
  String execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      return result != null && result.next() ? result.getString(1) : null;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  void commit() {
    execute("COMMIT");
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
