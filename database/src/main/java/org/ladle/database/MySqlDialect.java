package org.ladle.database;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.ladle.database.ColumnType.Family;

/** MySQL and MariaDB, as source and as target. Sessions work in UTC. */
final class MySqlDialect extends JdbcDialect {
  /** A value that does not fit is an error, and 0 is a key like any other. */
  private static final String STRICT =
      "STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION";

  final boolean isMariaDb;
  private final boolean hasMariaDbDriver;
  private boolean sendsUnicode = true;
  private Backend backend = Backend.UNKNOWN;

  MySqlDialect(DatabaseMetaData database) throws SQLException {
    super(database);
    isMariaDb = database.getDatabaseProductVersion().contains("MariaDB");
    hasMariaDbDriver = database.getDriverName().contains("MariaDB");
  }

  @Override
  public boolean readsOneSnapshot() {
    return true;
  }

  /** What a backslash means depends on the session's mode, so text with one goes in hex. */
  @Override
  public String literal(String text) {
    return text.indexOf('\\') < 0 ? super.literal(text) : inHex(text);
  }

  private static String inHex(String text) {
    return "_utf8mb4 X'" + Hex.encode(text.getBytes(StandardCharsets.UTF_8)).substring(2) + "'";
  }

  @Override
  String time(Family family, Times time) {
    String text = Times.format(family == Family.TIMESTAMPTZ ? time.utc() : time.wall(), "");
    return literal(family == Family.DATE ? text.replace(" 00:00:00", "") : text);
  }

  @Override
  public String equalOrBothNull(String left, String right) {
    return left + " <=> " + right;
  }

  /** The drivers make a boolean of tinyint(1) and move times; the server rounds a float's text. */
  @Override
  public String readable(ColumnType type, String expression) {
    Family family = type.family();
    if (family.isCalendar() || family == Family.TIME) {
      return "CAST(" + expression + " AS CHAR)";
    }
    return family == Family.FLOAT
        ? expression + " * 1e0"
        : family.isNumber() ? expression + " + 0" : expression;
  }

  @Override
  public String isUnset(Column column) {
    String zero =
        column.type().family().isCalendar() ? " OR " + column.sql() + " < '0001-01-01'" : "";
    return "(" + super.isUnset(column) + zero + ")";
  }

  @Override
  public String rowAfter(int skipped) {
    return " LIMIT 1 OFFSET " + skipped;
  }

  @Override
  Catalog catalog(Session session) {
    return new MySqlCatalog(session, this);
  }

  @Override
  void prepare(Session session) {
    backend = backend(session);
    session.link().runsOn(backend);
    MySqlSettings.keep(session);
    if (isMariaDb) {
      // The cache gives all values that the collation takes for equal one answer, even by bytes.
      session.execute("SET SESSION optimizer_switch = 'subquery_cache=off'");
    }
    if (!session.holds(
        "@@character_set_client = 'utf8mb4' AND @@character_set_connection = 'utf8mb4'")) {
      session.execute(
          "SET SESSION character_set_client = utf8mb4, character_set_connection = utf8mb4");
    }
    sendsUnicode = session.holds("HEX('\uD83D\uDE00') = 'F09F9880'");
    if (!sendsUnicode) {
      session.atClose("DEALLOCATE PREPARE ladle_sql");
      session.atClose("PREPARE ladle_sql FROM 'DO 0'");
      session.atClose("SET @ladle_sql = NULL");
    }
  }

  /** Numbers start again with the server, so the client's host and port must agree too. */
  private Backend backend(Session session) {
    String sessions = " FROM information_schema.processlist WHERE id = ";
    return session.read(
        "SELECT id, host" + sessions + "CONNECTION_ID()",
        row -> {
          if (!row.next()) {
            return Backend.UNKNOWN;
          }
          String found = sessions + row.getLong(1) + " AND host = " + literal(row.getString(2));
          return new Backend(
              "SELECT 1"
                  + found
                  + " AND command <> 'Sleep' AND coalesce(state, '') NOT IN"
                  + " ('Reading from net', 'Writing to net', 'Receiving from client', 'Sending to client')",
              "SELECT concat('KILL ', id)" + found);
        });
  }

  /**
   * Connector/J 5.1 encodes statements in the server's default character set, and puts "?" for what
   * that lacks. In hex, names and users' SQL arrive as well as values.
   */
  @Override
  String sendable(Statement statement, String sql) throws SQLException {
    if (sendsUnicode || StandardCharsets.US_ASCII.newEncoder().canEncode(sql)) {
      return sql;
    }
    statement.execute("SET @ladle_sql = " + inHex(sql));
    statement.execute("PREPARE ladle_sql FROM @ladle_sql");
    return "EXECUTE ladle_sql";
  }

  @Override
  void begin(Session session, Session.Mode mode, int lockTimeoutSeconds) {
    boolean writes = mode == Session.Mode.WRITE;
    session.link().runsOn(backend);
    session.execute(
        String.format(
            "SET SESSION time_zone = '+00:00', net_write_timeout = 86400, lock_wait_timeout = %1$s, innodb_lock_wait_timeout = %1$s%2$s",
            lockTimeoutSeconds, writes ? ", sql_mode = '" + STRICT + "'" : ""));
    session.execute(
        "SET SESSION TRANSACTION ISOLATION LEVEL "
            + (writes ? "READ COMMITTED" : "REPEATABLE READ"));
    // The first read takes the snapshot, once its tables can no longer be truncated or swapped.
    session.execute(writes ? "START TRANSACTION" : "START TRANSACTION READ ONLY");
  }

  @Override
  int fetchSize() {
    return hasMariaDbDriver ? FETCH_ROWS : Integer.MIN_VALUE;
  }

  @Override
  @Nullable Object value(Session session, ResultSet rows, int column, ColumnType type)
      throws SQLException {
    if (type.family() == Family.BINARY) {
      return rows.getBytes(column);
    }
    String text = rows.getString(column);
    if (text == null) {
      return null;
    }
    if (type.family().isCalendar() && text.startsWith("0000-00-00")) {
      session.countZeroDate();
      return null;
    }
    if (type.family() == Family.TIMESTAMPTZ) {
      return Times.parse(text)
          .<Object>map(time -> time.wall().atOffset(ZoneOffset.UTC))
          .orElse(text);
    }
    return type.name().equals("float4") ? Float.toString((float) Double.parseDouble(text)) : text;
  }

  @Override
  void unblock(Connection connection) throws SQLException {
    if (hasMariaDbDriver) {
      MariaDbSocket.close(connection);
    }
  }

  @Override
  String state(SQLException failure) {
    switch (failure.getErrorCode()) {
      case 1205:
        return "55P03";
      case 1053:
      case 1927:
        return "57P01";
      case 1364:
      case 3819:
        return "23000";
      case 1265:
      case 1366:
        return "22000";
      default:
        return super.state(failure);
    }
  }
}
