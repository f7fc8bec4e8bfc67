package org.ladle.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;

/** PostgreSQL. No setting outlives its transaction, so a pooler may come between. */
final class PostgresDialect extends Dialect {
  static final Dialect INSTANCE = new PostgresDialect();

  /** What makes a value's text exact, and the same for every client. */
  private static final String PINNED =
      "SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = postgres;"
          + " SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;"
          + " SET LOCAL lc_monetary = 'C'; SET LOCAL TimeZone = 'UTC'; SET LOCAL jit = off;"
          + " SET LOCAL idle_in_transaction_session_timeout = 0";

  /** Ends a statement, and frees its locks, when the client dies. Not every platform can. */
  private static final String WATCH_CLIENT =
      "; SELECT set_config('client_connection_check_interval', '1s', true)"
          + " WHERE current_setting('client_connection_check_interval', true) = '0' AND version() ~ 'linux'";

  static CopyManager copyApi(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }

  @Override
  public String product() {
    return "PostgreSQL";
  }

  @Override
  public String name(String identifier) {
    return Sql.name(identifier);
  }

  @Override
  public String literal(String text) {
    return Sql.literal(text);
  }

  @Override
  public String literal(ColumnType type, String text) {
    return cast(type, literal(text));
  }

  @Override
  public String cast(ColumnType type, String expression) {
    return "CAST(" + expression + " AS " + type.sql() + ")";
  }

  @Override
  public String equalOrBothNull(String left, String right) {
    return Sql.equalOrBothNull(left, right);
  }

  @Override
  Catalog catalog(Session session) {
    return new PostgresCatalog(session);
  }

  @Override
  void prepare(Connection connection) throws SQLException {
    // The driver would send COMMIT as a named statement, which a pooler's next server lacks.
    connection.unwrap(PGConnection.class).setPrepareThreshold(0);
  }

  @Override
  void begin(Session session, Session.Mode mode, int lockTimeoutSeconds) {
    boolean writes = mode == Session.Mode.WRITE;
    String isolation =
        writes
            ? "READ COMMITTED"
            : mode == Session.Mode.SNAPSHOT ? "REPEATABLE READ, READ ONLY" : "REPEATABLE READ";
    session.execute(
        String.format(
            "SET TRANSACTION ISOLATION LEVEL %s; %s; SET LOCAL lock_timeout = '%ss'%s",
            isolation, PINNED, lockTimeoutSeconds, writes ? WATCH_CLIENT : ""));
  }

  @Override
  long copyOut(Session session, String query, List<ColumnType> types, Consumer<byte[]> lines)
      throws SQLException {
    return copy(session, query, "", lines);
  }

  static long copy(Session session, String query, String options, Consumer<byte[]> pieces)
      throws SQLException {
    CopyOut copy =
        copyApi(session.connection()).copyOut("COPY (" + query + "\n) TO STDOUT" + options);
    for (byte[] piece = copy.readFromCopy(); piece != null; piece = copy.readFromCopy()) {
      pieces.accept(piece);
    }
    return copy.getHandledRowCount();
  }

  @Override
  void cancel(Connection connection, @Nullable Statement running) throws SQLException {
    // PGConnection has this method only in newer drivers.
    connection.unwrap(BaseConnection.class).cancelQuery();
  }
}
