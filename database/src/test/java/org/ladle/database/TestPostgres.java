package org.ladle.database;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import org.ladle.core.step.Connector;

/** A new, empty database on the one embedded PostgreSQL of this JVM. Its zone is UTC. */
public final class TestPostgres implements Connector, AutoCloseable {
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static EmbeddedPostgres server;

  private final String name;
  private final String database = "test" + DATABASES.incrementAndGet();
  private final Connection own;

  /** The name is that of the connection, as a step's settings give it. */
  public TestPostgres(String name) {
    this.name = name;
    try (Connection admin = server().getPostgresDatabase().getConnection()) {
      admin.createStatement().execute("CREATE DATABASE " + database);
      admin.createStatement().execute("ALTER DATABASE " + database + " SET TimeZone = 'UTC'");
      own = open();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    execute("SET TimeZone = 'UTC'; SET lock_timeout = '60s'");
  }

  private static synchronized EmbeddedPostgres server() {
    if (server == null) {
      try {
        server =
            EmbeddedPostgres.builder()
                .setPGStartupWait(Duration.ofMinutes(2))
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("max_prepared_transactions", "4")
                .setServerConfig("autovacuum", "off")
                .start();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return server;
  }

  @Override
  public String name() {
    return name;
  }

  public int port() {
    return server().getPort();
  }

  public String database() {
    return database;
  }

  /** Connects as the superuser postgres; any password does. */
  @Override
  public Connection open() throws SQLException {
    return openAs("postgres");
  }

  public Connection openAs(String user) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port() + "/" + database, user, "");
  }

  /** Runs and commits statements. */
  public TestPostgres execute(String sql) {
    try (Statement statement = own.createStatement()) {
      statement.execute(sql);
      return this;
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  /** Each row as the text of its values, joined by "|"; NULL reads "null". */
  public List<String> rows(String query) {
    try (Statement statement = own.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(query, e);
    }
  }

  public String value(String query) {
    return rows(query).get(0);
  }

  @Override
  public void close() {
    try (Connection admin = server().getPostgresDatabase().getConnection()) {
      own.close();
      admin.createStatement().execute("DROP DATABASE " + database + " WITH (FORCE)");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
