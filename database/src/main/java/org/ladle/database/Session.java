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
import org.ladle.core.LadleException;
import org.ladle.core.Messages;
import org.ladle.core.StopSignal;
import org.ladle.core.StoppedException;
import org.ladle.core.step.Connector;
import org.postgresql.copy.CopyIn;

/**
 * A connection of Ladle's own, for one thread at a time. All work happens between {@link #begin}
 * and {@link #commit} or {@link #rollback}. Statements are sent as written: {@code ?} and JDBC
 * escapes mean nothing. A stop cancels the running statement, which then throws {@link
 * StoppedException}; other failures, and a long {@link Silence}, are {@link DatabaseException}s.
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

  private final Link link;
  private final Connection connection;
  private final Dialect dialect;
  private final Optional<String> preferredSchema;
  private Runnable afterCopy = () -> {};
  private ZoneId zone = ZoneOffset.UTC;
  private long zeroDates;
  private int savepoints;

  private Session(Link link, Optional<String> preferredSchema) {
    this.link = link;
    this.connection = link.connection;
    this.dialect = link.dialect;
    this.preferredSchema = preferredSchema;
  }

  /** Connects, and refuses anything but PostgreSQL by name. Names go by the search path. */
  public static Session open(Connector connector, StopSignal stop) {
    Session session = connect(connector, Optional.empty(), stop);
    if (!session.dialect.isPostgres()) {
      session.close();
      throw new LadleException(
          TEXT.get("connect.unsupported", session.name(), session.dialect.product()));
    }
    return session;
  }

  /** Connects to a database of any kind. Its catalog follows the connector's preferred schema. */
  public static Session openAny(Connector connector, StopSignal stop) {
    return connect(connector, connector.preferredSchema(), stop);
  }

  private static Session connect(Connector connector, Optional<String> schema, StopSignal stop) {
    Session session = new Session(Link.open(connector, stop), schema);
    try {
      session.run(session::prepare);
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private void prepare() throws SQLException {
    boolean autoCommit = connection.getAutoCommit();
    link.loan.atReturn(() -> connection.setAutoCommit(autoCommit));
    connection.setAutoCommit(true);
    dialect.prepare(this);
    LostBackends.end(link.connector, this);
    connection.setAutoCommit(false);
  }

  public Dialect dialect() {
    return dialect;
  }

  public Catalog catalog() {
    return dialect.catalog(this);
  }

  /** The name of the host's connection. */
  public String name() {
    return link.connector.name();
  }

  /** See {@link Catalog#address}. */
  public String address() {
    return catalog().address();
  }

  /** Starts a transaction in UTC. PostgreSQL takes no snapshot yet, so LOCK can still go first. */
  public Session begin(Mode mode, int lockTimeoutSeconds) {
    zone = ZoneOffset.UTC;
    savepoints = 0;
    link.refusesRowSecurity(false);
    afterCopy = () -> {};
    dialect.begin(this, mode, lockTimeoutSeconds);
    return this;
  }

  /** Makes zoned times be written in this zone, and in PostgreSQL zone-less ones be read in it. */
  public void useZone(ZoneId other) {
    zone = other;
    dialect.useZone(this, other);
  }

  /** Changes a MySQL session's database until it closes. */
  public void useDatabase(String schema) {
    MySqlSettings.use(this, schema);
  }

  /**
   * In PostgreSQL, whether a policy that would hide rows from the role fails the statement instead,
   * until the transaction ends.
   */
  public void refuseRowSecurity(boolean refuse) {
    if (dialect.isPostgres()) {
      link.refusesRowSecurity(refuse);
      set("row_security", refuse ? "off" : "on");
    }
  }

  /**
   * Notes the statement that removes what would outlast the transaction, such as MySQL's temporary
   * tables. The connection may be a pool's. It runs once, however the session ends.
   */
  public void atClose(String sql) {
    link.loan.atReturn(sql, dialect);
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
          try (Statement statement = link.statement()) {
            statement.execute(dialect.sendable(statement, sql));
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
          try (Statement statement = link.statement();
              ResultSet result = statement.executeQuery(dialect.sendable(statement, sql))) {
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
    return copy(() -> dialect.copyOut(this, query, types, link.aside(lines)));
  }

  /** The same for PostgreSQL, which needs no types. */
  public long copyOut(String query, Consumer<byte[]> lines) {
    return copyOut(query, Collections.emptyList(), lines);
  }

  /** Streams a PostgreSQL query's rows as the pieces of COPY's binary format, and counts them. */
  public long copyBinaryOut(String query, Consumer<byte[]> pieces) {
    return copy(() -> PostgresDialect.copy(this, query, BINARY, link.aside(pieces)));
  }

  private long copy(Call<Long> copy) {
    long count =
        call(
            () -> {
              link.amidRows(true);
              return copy.call();
            });
    link.amidRows(false);
    afterCopy.run();
    return count;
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
    CopyIn started = call(() -> PostgresDialect.copyApi(connection).copyIn(copy));
    link.amidRows(true);
    return new CopyWriter(this, started);
  }

  long endCopy(CopyIn copy) {
    long count = call(copy::endCopy);
    link.amidRows(false);
    return count;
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
    link.commit();
  }

  public void rollback() {
    run(connection::rollback);
    link.runsOn(Backend.UNKNOWN);
  }

  /**
   * Undoes what is open and gives the connection back, or ends it if it is in the midst of work.
   */
  @Override
  public void close() {
    link.close();
  }

  Link link() {
    return link;
  }

  Connection connection() {
    return connection;
  }

  Optional<String> preferredSchema() {
    return preferredSchema;
  }

  /** Has a check follow each streamed read of this transaction. */
  void afterEachCopy(Runnable check) {
    afterCopy = check;
  }

  ZoneId zone() {
    return zone;
  }

  void countZeroDate() {
    zeroDates++;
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
    return link.call(call);
  }
}
