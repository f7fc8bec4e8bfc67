package org.ladle.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ladle.core.LadleException;
import org.ladle.core.Messages;
import org.ladle.core.StopSignal;
import org.ladle.core.StoppedException;
import org.ladle.core.step.Connector;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;

/**
 * A PostgreSQL connection of Ladle's own, for one thread at a time. All work happens between {@link
 * #begin} and {@link #commit} or {@link #rollback}, and no setting outlives its transaction.
 * Statements are sent as written: {@code ?} and JDBC escapes mean nothing. A stop cancels the
 * running statement, which then throws {@link StoppedException}; other failures are {@link
 * DatabaseException}s.
 */
public final class Session implements AutoCloseable {
  /** What a transaction sees and may do. */
  public enum Mode {
    /** Each statement sees what was committed before it. */
    WRITE("READ COMMITTED"),
    /** Read only. All statements see the snapshot that the first query takes. */
    SNAPSHOT("REPEATABLE READ, READ ONLY"),
    /** One snapshot, with writes. */
    SNAPSHOT_WRITE("REPEATABLE READ");

    private final String isolation;

    Mode(String isolation) {
      this.isolation = isolation;
    }
  }

  /** Reads the current row of a result. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  interface Call<T> {
    T call() throws SQLException;
  }

  static final Messages TEXT = Messages.of(Session.class);

  /** What makes a value's text exact, and the same for every client. */
  private static final String PINNED =
      "SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = postgres;"
          + " SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;"
          + " SET LOCAL lc_monetary = 'C'; SET LOCAL TimeZone = 'UTC'; SET LOCAL jit = off;"
          + " SET LOCAL idle_in_transaction_session_timeout = 0";

  private final String name;
  private final Connection connection;
  private final StopSignal stop;
  private final Watchdog watchdog = new Watchdog();

  private Session(String name, Connection connection, StopSignal stop) {
    this.name = name;
    this.connection = connection;
    this.stop = stop;
  }

  /** Connects, and refuses anything but PostgreSQL by name. */
  public static Session open(Connector connector, StopSignal stop) {
    Session session;
    try {
      session = new Session(connector.name(), connector.open(), stop);
    } catch (SQLException e) {
      throw new DatabaseException(
          TEXT.get("connect.failed", connector.name(), LadleException.describe(e)), e);
    }
    try {
      session.prepare();
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private void prepare() {
    String product = call(() -> connection.getMetaData().getDatabaseProductName());
    if (!product.equals("PostgreSQL")) {
      throw new LadleException(TEXT.get("connect.unsupported", name, product));
    }
    run(() -> connection.setAutoCommit(false));
    if (stop != StopSignal.NEVER) {
      watchdog.watch(connection, stop);
    }
  }

  /** The name of the host's connection. */
  public String name() {
    return name;
  }

  /** Server and database, without the URL's options, which may hold a password. */
  public String address() {
    return call(() -> connection.getMetaData().getURL()).replaceFirst("\\?.*", "");
  }

  /** Starts a transaction in the zone UTC. It takes no snapshot yet, so LOCK can still go first. */
  public Session begin(Mode mode, int lockTimeoutSeconds) {
    execute(
        String.format(
            "SET TRANSACTION ISOLATION LEVEL %s; %s; SET LOCAL lock_timeout = '%ss'",
            mode.isolation, PINNED, lockTimeoutSeconds));
    return this;
  }

  /** Changes a server setting until the transaction ends. */
  public void set(String setting, String value) {
    execute("SET LOCAL " + setting + " = " + Sql.literal(value));
  }

  public void execute(String sql) {
    update(sql);
  }

  /** Runs a statement and gives the number of rows that it wrote. */
  public long update(String sql) {
    return call(
        () -> {
          try (Statement statement = statement()) {
            statement.execute(sql);
            return (long) Math.max(0, statement.getUpdateCount());
          }
        });
  }

  /** All rows of a small result. Large ones go through {@link #copyOut}. */
  public <T> List<T> query(String sql, RowReader<T> reader) {
    return read(
        sql,
        result -> {
          List<T> rows = new ArrayList<>();
          while (result.next()) {
            rows.add(reader.read(result));
          }
          return rows;
        });
  }

  /** Hands over a result before its first row. */
  <T> T read(String sql, RowReader<T> reader) {
    return call(
        () -> {
          try (Statement statement = statement();
              ResultSet result = statement.executeQuery(sql)) {
            return reader.read(result);
          }
        });
  }

  /** The first value of the first row, unless there is no row or it is NULL. */
  public Optional<String> text(String sql) {
    return read(sql, row -> row.next() ? Optional.ofNullable(row.getString(1)) : Optional.empty());
  }

  /** The first value of the first row; 0 for no row or NULL. */
  public long number(String sql) {
    return read(sql, row -> row.next() ? row.getLong(1) : 0L);
  }

  /** Whether a condition is true. */
  public boolean holds(String condition) {
    return read("SELECT " + condition, row -> row.next() && row.getBoolean(1));
  }

  /**
   * Streams a query's rows in COPY's text format, one line with its line feed per call. If the
   * consumer throws, the session can only be closed.
   */
  public long copyOut(String query, Consumer<byte[]> lines) {
    return call(
        () -> {
          CopyOut copy = copyApi().copyOut("COPY (" + query + "\n) TO STDOUT");
          long count = 0;
          for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
            lines.accept(line);
            count++;
          }
          return count;
        });
  }

  /** Starts a COPY in text format into {@code table (columns)}, given as SQL. */
  public CopyWriter copyIn(String tableAndColumns) {
    return new CopyWriter(
        this, call(() -> copyApi().copyIn("COPY " + tableAndColumns + " FROM STDIN")));
  }

  /**
   * Runs work whose failure must not spoil the transaction.
   *
   * @return the failure, after all of the work has been undone, if it has one of these SQLSTATEs
   */
  public Optional<DatabaseException> attempt(Runnable work, String... states) {
    savepoint();
    try {
      work.run();
    } catch (DatabaseException e) {
      if (!e.is(states)) {
        throw e;
      }
      undoToSavepoint();
      return Optional.of(e);
    }
    releaseSavepoint();
    return Optional.empty();
  }

  /** Savepoints nest; each ends by {@link #releaseSavepoint} or {@link #undoToSavepoint}. */
  public void savepoint() {
    execute("SAVEPOINT ladle");
  }

  public void releaseSavepoint() {
    execute("RELEASE SAVEPOINT ladle");
  }

  public void undoToSavepoint() {
    execute("ROLLBACK TO SAVEPOINT ladle; RELEASE SAVEPOINT ladle");
  }

  /** Commits, unless the transformation has been stopped. */
  public void commit() {
    watchdog.committing(true);
    try {
      stop.throwIfStopped();
      connection.commit();
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      watchdog.committing(false);
    }
  }

  public void rollback() {
    run(connection::rollback);
  }

  /** Ends the connection, whatever it is doing. The server rolls back what is open. */
  @Override
  public void close() {
    watchdog.release();
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // There is nothing left to release.
    }
  }

  private Statement statement() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  private CopyManager copyApi() throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }

  interface Action {
    void run() throws SQLException;
  }

  void run(Action action) {
    call(
        () -> {
          action.run();
          return true;
        });
  }

  <T> T call(Call<T> call) {
    stop.throwIfStopped();
    try {
      return call.call();
    } catch (SQLException e) {
      stop.throwIfStopped();
      throw failure(e);
    }
  }

  private DatabaseException failure(SQLException e) {
    String key = "55P03".equals(e.getSQLState()) ? "statement.lock_timeout" : "statement.failed";
    return new DatabaseException(TEXT.get(key, name, LadleException.describe(e)), e);
  }
}
