package org.ladle.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.Messages;
import org.ladle.core.StopSignal;
import org.ladle.core.StoppedException;
import org.ladle.core.step.Connector;

/**
 * A connection of Ladle's own, for one thread at a time. All work happens between {@link #begin}
 * and {@link #commit} or {@link #rollback}. Statements are sent as written: {@code ?} and JDBC
 * escapes mean nothing. A stop cancels the running statement, which then throws {@link
 * StoppedException}; other failures are {@link DatabaseException}s.
 */
public final class Session implements AutoCloseable {
  /** What a transaction sees and may do. */
  public enum Mode {
    /** Each statement sees what was committed before it. */
    WRITE,
    /** Read only. All statements see the snapshot that the first query takes. */
    SNAPSHOT,
    /** One snapshot, with writes. For PostgreSQL only. */
    SNAPSHOT_WRITE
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

  private static final String BINARY = " (FORMAT binary)";

  private final String name;
  private final Connection connection;
  private final Dialect dialect;
  private final StopSignal stop;
  private final Watchdog watchdog = new Watchdog();
  private volatile @Nullable Statement running;
  private ZoneId zone = ZoneOffset.UTC;
  private long zeroDates;
  private int savepoints;

  private Session(String name, Connection connection, StopSignal stop) throws SQLException {
    this.name = name;
    this.connection = connection;
    this.stop = stop;
    try {
      dialect = Dialect.of(connection);
      dialect.prepare(connection);
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Connects, and refuses anything but PostgreSQL by name. */
  public static Session open(Connector connector, StopSignal stop) {
    Session session = openAny(connector, stop);
    if (!session.dialect.isPostgres()) {
      session.close();
      throw new LadleException(
          TEXT.get("connect.unsupported", session.name, session.dialect.product()));
    }
    return session;
  }

  /** Connects to a database of any kind. */
  public static Session openAny(Connector connector, StopSignal stop) {
    try {
      Session session = new Session(connector.name(), Connecting.open(connector, stop), stop);
      if (stop != StopSignal.NEVER) {
        session.watchdog.watch(session, stop);
      }
      return session;
    } catch (SQLException e) {
      throw new DatabaseException(
          TEXT.get("connect.failed", connector.name(), LadleException.describe(e)),
          String.valueOf(e.getSQLState()),
          e);
    }
  }

  public Dialect dialect() {
    return dialect;
  }

  public Catalog catalog() {
    return dialect.catalog(this);
  }

  /** The name of the host's connection. */
  public String name() {
    return name;
  }

  /** See {@link Catalog#address}. */
  public String address() {
    return catalog().address();
  }

  /** Starts a transaction in UTC. PostgreSQL takes no snapshot yet, so LOCK can still go first. */
  public Session begin(Mode mode, int lockTimeoutSeconds) {
    zone = ZoneOffset.UTC;
    savepoints = 0;
    dialect.begin(this, mode, lockTimeoutSeconds);
    return this;
  }

  /** Makes zoned times be written in this zone, and in PostgreSQL zone-less ones be read in it. */
  public void useZone(ZoneId other) {
    zone = other;
    String id = other.getId();
    if (other instanceof ZoneOffset) {
      // PostgreSQL reads an offset's sign the other way round.
      id =
          other.equals(ZoneOffset.UTC)
              ? "UTC"
              : "<LOC>" + (id.startsWith("+") ? "-" : "+") + id.substring(1);
    }
    if (dialect.isPostgres()) {
      set("TimeZone", id);
    }
  }

  /** How many of MySQL's zero dates have been read as NULL since this was last asked. */
  public long takeZeroDates() {
    long count = zeroDates;
    zeroDates = 0;
    return count;
  }

  /** Changes a PostgreSQL setting until the transaction ends. */
  public void set(String setting, String value) {
    execute("SET LOCAL " + setting + " = " + Sql.literal(value));
  }

  /** Runs work with one of the PostgreSQL planner's methods, such as enable_sort, turned off. */
  public <T> T avoiding(String method, Supplier<T> work) {
    set(method, "off");
    T result = work.get();
    execute("SET LOCAL " + method + " TO DEFAULT");
    return result;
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
    return read(sql, result -> all(result, reader));
  }

  static <T> List<T> all(ResultSet result, RowReader<T> reader) throws SQLException {
    List<T> rows = new ArrayList<>();
    while (result.next()) {
      rows.add(reader.read(result));
    }
    return rows;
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
   *
   * @param types those of the query's columns, which it selects as {@link Dialect#readable} says
   */
  public long copyOut(String query, List<ColumnType> types, Consumer<byte[]> lines) {
    return call(() -> dialect.copyOut(this, query, types, lines));
  }

  /** The same for PostgreSQL, which needs no types. */
  public long copyOut(String query, Consumer<byte[]> lines) {
    return copyOut(query, Collections.emptyList(), lines);
  }

  /** Streams a PostgreSQL query's rows as the pieces of COPY's binary format, and counts them. */
  public long copyBinaryOut(String query, Consumer<byte[]> pieces) {
    return call(() -> PostgresDialect.copy(this, query, BINARY, pieces));
  }

  /** Starts a COPY in text format into {@code table (columns)}, given as SQL. */
  public CopyWriter copyIn(String tableAndColumns) {
    return startCopy(tableAndColumns, "");
  }

  /** The same for the pieces of {@link #copyBinaryOut}. */
  public CopyWriter copyBinaryIn(String tableAndColumns) {
    return startCopy(tableAndColumns, BINARY);
  }

  private CopyWriter startCopy(String tableAndColumns, String options) {
    String copy = "COPY " + tableAndColumns + " FROM STDIN" + options;
    return new CopyWriter(this, call(() -> PostgresDialect.copyApi(connection).copyIn(copy)));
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
    execute("SAVEPOINT ladle" + ++savepoints);
  }

  public void releaseSavepoint() {
    execute("RELEASE SAVEPOINT ladle" + savepoints--);
  }

  public void undoToSavepoint() {
    execute("ROLLBACK TO SAVEPOINT ladle" + savepoints);
    releaseSavepoint();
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
      Statement last = running;
      if (dialect.isMySql() && last != null && !last.isClosed()) {
        // Its drivers would first read the rest of an abandoned result.
        connection.abort(Runnable::run);
      }
      connection.close();
    } catch (SQLException alreadyBroken) {
      // There is nothing left to release.
    }
  }

  Statement statement() throws SQLException {
    Statement statement = connection.createStatement();
    running = statement;
    if (!(dialect instanceof SqliteDialect)) {
      statement.setEscapeProcessing(false);
    }
    return statement;
  }

  Connection connection() {
    return connection;
  }

  ZoneId zone() {
    return zone;
  }

  void countZeroDate() {
    zeroDates++;
  }

  void cancel() {
    try {
      dialect.cancel(connection, running);
    } catch (SQLException alreadyEnded) {
      // The watchdog ends the connection itself if this has not helped.
    }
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
    String state = dialect.state(e);
    String key = state.equals("55P03") ? "statement.lock_timeout" : "statement.failed";
    return new DatabaseException(TEXT.get(key, name, LadleException.describe(e)), state, e);
  }
}
