package org.ladle.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A database of the {@link Server}, and the loopback port by which it is reached. */
record Database(String name, int port) {
  Database through(int otherPort) {
    return new Database(name, otherPort);
  }

  Connection open() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/" + name, "postgres", "");
  }

  /** Runs each statement in a transaction of its own. */
  void execute(String... statements) throws SQLException {
    try (Connection connection = open();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  String value(String query) throws SQLException {
    try (Connection connection = open();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      result.next();
      return String.valueOf(result.getString(1));
    }
  }

  /** The count and a sum of hashes of a query's rows, whatever their order. */
  String checksum(String query) throws SQLException {
    return value(
        """
        SELECT count(*) || ' rows with checksum ' || coalesce(sum(hash_record_extended(t, 0)), 0)
        FROM (%s) t"""
            .formatted(query));
  }
}
