package org.ladle.database;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ladle.database.ColumnType.Family;

/** Any database as a source, by standard SQL and what its JDBC driver tells. */
class JdbcDialect extends Dialect {
  static final int FETCH_ROWS = 1000;

  private final String product;
  private final String quote;

  JdbcDialect(DatabaseMetaData database) throws SQLException {
    product = database.getDatabaseProductName();
    quote = database.getIdentifierQuoteString().trim();
  }

  @Override
  public final String product() {
    return product;
  }

  final boolean isOracle() {
    return product.equals("Oracle");
  }

  final boolean isSqlServer() {
    return product.equals("Microsoft SQL Server");
  }

  final boolean isH2() {
    return product.equals("H2");
  }

  /** Elsewhere the level that gives a snapshot would lock the source's writers out. */
  @Override
  public boolean readsOneSnapshot() {
    return isOracle() || isH2();
  }

  @Override
  public final String name(String identifier) {
    return quote.isEmpty() ? identifier : quote + identifier.replace(quote, quote + quote) + quote;
  }

  @Override
  public String literal(String text) {
    return (isSqlServer() ? "N'" : "'") + text.replace("'", "''") + "'";
  }

  @Override
  public String literal(ColumnType type, String text) {
    if (type.family().isNumber() && text.matches("-?[0-9]+([.][0-9]+)?")) {
      return text;
    }
    if (type.family() == Family.BINARY) {
      String digits = Hex.encode(Hex.decode(text)).substring(2);
      return isSqlServer()
          ? "0x" + digits
          : isOracle() ? "HEXTORAW('" + digits + "')" : "X'" + digits + "'";
    }
    return Times.parse(text)
        .filter(any -> type.family().isCalendar())
        .map(time -> time(type.family(), time))
        .orElse(literal(text));
  }

  /** A constant for a day or a point in time. */
  String time(Family family, Times time) {
    if (family == Family.DATE) {
      return typed("DATE", "date", time.wall().toLocalDate().toString());
    }
    if (family == Family.TIMESTAMP) {
      return typed("TIMESTAMP", "datetime2", Times.format(time.wall(), ""));
    }
    return typed(
        isOracle() ? "TIMESTAMP" : "TIMESTAMP WITH TIME ZONE",
        "datetimeoffset",
        Times.format(time.utc(), isOracle() || isSqlServer() ? " +00:00" : "+00:00"));
  }

  private String typed(String keyword, String sqlServerType, String text) {
    return isSqlServer()
        ? "CAST('" + text + "' AS " + sqlServerType + ")"
        : keyword + " '" + text + "'";
  }

  @Override
  public String equalOrBothNull(String left, String right) {
    return String.format(
        isH2() ? "%s IS NOT DISTINCT FROM %s" : "(%1$s = %2$s OR (%1$s IS NULL AND %2$s IS NULL))",
        left,
        right);
  }

  @Override
  public String rowAfter(int skipped) {
    return " OFFSET " + skipped + " ROWS FETCH NEXT 1 ROWS ONLY";
  }

  @Override
  Catalog catalog(Session session) {
    return new JdbcCatalog(session, this);
  }

  @Override
  void prepare(Session session) throws SQLException {
    Connection connection = session.connection();
    if (readsOneSnapshot()) {
      int usual = connection.getTransactionIsolation();
      session.link().loan.atReturn(() -> connection.setTransactionIsolation(usual));
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    }
    if (isSqlServer()) {
      session.atClose("SET LOCK_TIMEOUT " + session.number("SELECT @@LOCK_TIMEOUT"));
    } else if (isH2()) {
      session.atClose("SET LOCK_TIMEOUT " + session.number("SELECT LOCK_TIMEOUT()"));
      session.atClose("SET LAZY_QUERY_EXECUTION FALSE");
    }
  }

  @Override
  void begin(Session session, Session.Mode mode, int lockTimeoutSeconds) {
    long millis = 1000L * lockTimeoutSeconds;
    if (isSqlServer()) {
      session.execute("SET LOCK_TIMEOUT " + millis);
    } else if (isH2()) {
      session.execute("SET LOCK_TIMEOUT " + millis + "; SET LAZY_QUERY_EXECUTION TRUE");
    }
  }

  /** The fetch size that makes the driver stream. */
  int fetchSize() {
    return FETCH_ROWS;
  }

  @Override
  final long copyOut(Session session, String query, List<ColumnType> types, Consumer<byte[]> lines)
      throws SQLException {
    // If the consumer throws, the statement stays open: closing it would first read all its rows.
    Statement statement = session.link().statement();
    statement.setFetchSize(fetchSize());
    ResultSet rows = statement.executeQuery(sendable(statement, query));
    CopyLine line = new CopyLine();
    long count = 0;
    while (rows.next()) {
      line.clear();
      for (int i = 0; i < types.size(); i++) {
        line.add(JdbcText.of(value(session, rows, i + 1, types.get(i)), session.zone()));
      }
      lines.accept(line.toBytes());
      count++;
    }
    statement.close();
    return count;
  }

  /** One value, read so that neither the JVM's zone nor its calendar touches it. */
  @Nullable Object value(Session session, ResultSet rows, int column, ColumnType type)
      throws SQLException {
    switch (type.family()) {
      case INTEGER:
      case DECIMAL:
        return rows.getBigDecimal(column);
      case FLOAT:
      case BOOLEAN:
        return rows.getObject(column);
      case DATE:
        return rows.getObject(column, LocalDate.class);
      case TIME:
        return rows.getObject(column, LocalTime.class);
      case TIMESTAMP:
        return rows.getObject(column, LocalDateTime.class);
      case TIMESTAMPTZ:
        return rows.getObject(column, OffsetDateTime.class);
      case BINARY:
        return rows.getBytes(column);
      default:
        return rows.getString(column);
    }
  }

  @Override
  final void cancel(Connection connection, @Nullable Statement running) throws SQLException {
    if (running != null && !running.isClosed()) {
      running.cancel();
    }
  }
}
