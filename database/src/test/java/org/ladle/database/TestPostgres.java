package org.ladle.database;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import org.ladle.core.step.Connector;

/**
 * A new, empty database, by default on the one embedded PostgreSQL of this JVM. Its zone is UTC.
 * With the property {@code ladle.pooled}, {@link #open} reaches that server through PgBouncer.
 */
public final class TestPostgres implements Connector, AutoCloseable {
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static EmbeddedPostgres server;
  private static TestPooler pooler;

  private final String name;
  private final int port;
  private final String database = "test" + DATABASES.incrementAndGet();
  private Connection own;

  /** The name is that of the connection, as a step's settings give it. */
  public TestPostgres(String name) {
    this(name, server().getPort());
  }

  public TestPostgres(String name, TestServer on) {
    this(name, on.port());
  }

  private TestPostgres(String name, int port) {
    this.name = name;
    this.port = port;
    administer("CREATE DATABASE " + database);
    administer("ALTER DATABASE " + database + " SET TimeZone = 'UTC'");
    reconnect();
  }

  private static synchronized EmbeddedPostgres server() {
    if (server == null) {
      server = Waiting.get(TestServer.builder()::start);
      Waiting.run(TestPostgres::printVersions);
      if (Boolean.getBoolean("ladle.pooled")) {
        pooler = Waiting.get(() -> new TestPooler(server.getPort()));
        Runtime.getRuntime().addShutdownHook(new Thread(pooler::close));
      }
    }
    return server;
  }

  private static void printVersions() throws SQLException {
    try (Connection admin = connect(server.getPort(), "postgres", "postgres")) {
      DatabaseMetaData about = admin.getMetaData();
      System.out.printf(
          "Testing on PostgreSQL %s with driver %s.%n",
          about.getDatabaseProductVersion(), about.getDriverVersion());
    }
  }

  /** Gives {@link #execute} and {@link #rows} a new connection, as they need after a crash. */
  public void reconnect() {
    if (own != null) {
      Waiting.run(own::close);
    }
    own = Waiting.get(() -> openAs("postgres"));
    execute("SET TimeZone = 'UTC'; SET lock_timeout = '60s'");
  }

  @Override
  public String name() {
    return name;
  }

  public int port() {
    return port;
  }

  /** Whether the server is of this major release, or newer. */
  public boolean isAtLeast(int release) {
    return Integer.parseInt(value("SHOW server_version_num")) >= release * 10_000;
  }

  public String database() {
    return database;
  }

  /** Connects as the superuser postgres; any password does. */
  @Override
  public Connection open() throws SQLException {
    boolean pooled = pooler != null && port == server.getPort();
    return connect(pooled ? pooler.port() : port, database, "postgres");
  }

  public Connection openAs(String user) throws SQLException {
    return connect(port, database, user);
  }

  /** This database as a user reaches it on some port: that of a proxy, a pooler or a standby. */
  public Connector via(int otherPort, String user) {
    return new TestConnector(
        name, () -> connect(otherPort, database + "?ApplicationName=step", user));
  }

  /** The sessions opened by {@link #via}, and all temporary tables and advisory locks. */
  public List<String> leftovers() {
    return rows(
        """
        SELECT 'session ' || state || ': ' || query FROM pg_stat_activity
          WHERE datname = current_database() AND application_name LIKE 'step%'
        UNION ALL SELECT 'table ' || relname FROM pg_class WHERE relpersistence = 't'
        UNION ALL SELECT 'lock ' || objid FROM pg_locks JOIN pg_database d ON d.oid = database
          WHERE datname = current_database() AND locktype = 'advisory'
        """);
  }

  private static Connection connect(int port, String database, String user) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/" + database, user, "");
  }

  private void administer(String sql) {
    try (Connection admin = connect(port, "postgres", "postgres")) {
      admin.createStatement().execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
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
    Waiting.run(own::close);
    // PostgreSQL 12 has no DROP DATABASE WITH (FORCE).
    administer("ALTER DATABASE " + database + " ALLOW_CONNECTIONS false");
    administer(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '"
            + database
            + "'");
    administer("DROP DATABASE " + database);
  }
}
