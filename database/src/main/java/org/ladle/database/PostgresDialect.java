package org.ladle.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL. No setting outlives its transaction, so a pooler may come between. */
final class PostgresDialect extends Dialect {
  static final Dialect INSTANCE = new PostgresDialect();

  /** What makes a value's text exact, and the same for every client. */
  private static final String PINNED =
      "SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = postgres;"
          + " SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;"
          + " SET LOCAL lc_monetary = 'C'; SET LOCAL TimeZone = 'UTC'; SET LOCAL jit = off;"
          + " SET LOCAL idle_in_transaction_session_timeout = 0";

  /** Has the server notice within two minutes that the network to its client is gone. */
  private static final String KEEP_ALIVE =
      "SET LOCAL tcp_keepalives_idle = 30; SET LOCAL tcp_keepalives_interval = 10";

  /** What a mark leaves of the 63 bytes of an application's name. */
  private static final int OWN_NAME_CHARACTERS = 40;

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
  void prepare(Session session) throws SQLException {
    // The driver would send COMMIT as a named statement, which a pooler's next server lacks.
    PGConnection driver = session.connection().unwrap(PGConnection.class);
    int usual = driver.getPrepareThreshold();
    session.link().loan.atReturn(() -> driver.setPrepareThreshold(usual));
    driver.setPrepareThreshold(0);
  }

  @Override
  void begin(Session session, Session.Mode mode, int lockTimeoutSeconds) {
    boolean writes = mode == Session.Mode.WRITE;
    String isolation =
        writes
            ? "READ COMMITTED"
            : mode == Session.Mode.SNAPSHOT ? "REPEATABLE READ, READ ONLY" : "REPEATABLE READ";
    String application = Sql.literal(markedApplication(session));
    session.link().runsOn(backend(application));
    session.execute(
        String.format(
            "SET TRANSACTION ISOLATION LEVEL %s; %s; %s; SET LOCAL application_name = %s;"
                + " SET LOCAL lock_timeout = '%ss'%s",
            isolation,
            PINNED,
            KEEP_ALIVE,
            application,
            lockTimeoutSeconds,
            writes ? WATCH_CLIENT : ""));
  }

  /** A name finds the transaction even behind a pooler, and to set one takes no snapshot. */
  private static String markedApplication(Session session) {
    String own =
        session
            .call(() -> Objects.toString(session.connection().getClientInfo("ApplicationName"), ""))
            .replaceAll("[^ -~]", "?");
    return String.format(
        "%s ladle-%016x",
        own.substring(0, Math.min(own.length(), OWN_NAME_CHARACTERS)),
        ThreadLocalRandom.current().nextLong());
  }

  private static Backend backend(String application) {
    String found =
        " FROM pg_stat_activity WHERE backend_type IS DISTINCT FROM 'parallel worker'"
            + " AND application_name = "
            + application;
    return new Backend(
        "SELECT 1" + found + " AND coalesce(wait_event, '') NOT IN ('ClientRead', 'ClientWrite')",
        "SELECT 'SELECT pg_terminate_backend(' || pid || ')'" + found);
  }

  /** A server may lack a zone's older or newer name, as Asia/Calcutta is for Asia/Kolkata. */
  @Override
  void useZone(Session session, ZoneId zone) {
    String id = zone.getId();
    if (zone.normalized().equals(ZoneOffset.UTC)) {
      session.set("TimeZone", "UTC");
    } else if (zone instanceof ZoneOffset) {
      // PostgreSQL reads an offset's sign the other way round.
      session.set("TimeZone", "<LOC>" + (id.startsWith("+") ? "-" : "+") + id.substring(1));
    } else if (!takesZone(session, id)
        && ZoneId.getAvailableZoneIds().stream()
            .filter(
                name -> name.contains("/") && ZoneId.of(name).getRules().equals(zone.getRules()))
            .noneMatch(name -> takesZone(session, name))) {
      session.set("TimeZone", id);
    }
  }

  private static boolean takesZone(Session session, String name) {
    return !session.attempt(() -> session.set("TimeZone", name), "22023").isPresent();
  }

  /** The state is that of any missing right, and the text is in the server's language. */
  static boolean isRowSecurity(SQLException failure) {
    ServerErrorMessage error =
        failure instanceof PSQLException ? ((PSQLException) failure).getServerErrorMessage() : null;
    return error != null && "check_enable_rls".equals(error.getRoutine());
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
