package org.ladle.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of database is spoken to. Whatever it is, Ladle describes its columns by the nearest
 * PostgreSQL types, and takes its rows in the text form of PostgreSQL's COPY.
 */
public abstract class Dialect {

  Dialect() {}

  public static Dialect postgres() {
    return PostgresDialect.INSTANCE;
  }

  static Dialect of(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    switch (product) {
      case "PostgreSQL":
        return postgres();
      case "MySQL":
      case "MariaDB":
        return new MySqlDialect(connection.getMetaData());
      case "SQLite":
        return new SqliteDialect(connection.getMetaData());
      default:
        return new JdbcDialect(connection.getMetaData());
    }
  }

  /** The database's own name for itself. */
  public abstract String product();

  public final boolean isPostgres() {
    return this instanceof PostgresDialect;
  }

  /** Whether it is MySQL or MariaDB. */
  public final boolean isMySql() {
    return this instanceof MySqlDialect;
  }

  /** Whether a column holds only values of its declared type. */
  public final boolean enforcesTypes() {
    return !(this instanceof SqliteDialect);
  }

  /**
   * Whether a read sees the database at one moment. If not, a row that is changed meanwhile can
   * come twice, even from a table with a unique key.
   */
  public boolean readsOneSnapshot() {
    return true;
  }

  /** A quoted identifier. */
  public abstract String name(String identifier);

  /** A string constant. */
  public abstract String literal(String text);

  /** A constant of a type, from its text as PostgreSQL writes it. */
  public abstract String literal(ColumnType type, String text);

  /** An expression that is to have this type, where the database insists on types. */
  public String cast(ColumnType type, String expression) {
    return expression;
  }

  /** Equality under which NULL equals NULL, in the form that joins best. */
  public abstract String equalOrBothNull(String left, String right);

  /** What to select for an expression of this type, so that its value arrives exactly. */
  public String readable(ColumnType type, String expression) {
    return expression;
  }

  /** What to compare for a column, so that its values order as what they mean. */
  public String comparable(Column column) {
    return column.sql();
  }

  /** The condition for the rows that have no usable time or number in a column. */
  public String isUnset(Column column) {
    return column.isNotNull() ? "1 = 0" : column.sql() + " IS NULL";
  }

  /** What follows an ORDER BY to get only the row after this many. */
  public String rowAfter(int skipped) {
    return " LIMIT 1 OFFSET " + skipped;
  }

  abstract Catalog catalog(Session session);

  /** Sets a new session up, outside a transaction, and notes with its loan how to undo that. */
  abstract void prepare(Session session) throws SQLException;

  abstract void begin(Session session, Session.Mode mode, int lockTimeoutSeconds);

  /** Tells the server the transaction's zone, where it is the server that converts times. */
  void useZone(Session session, ZoneId zone) {}

  /** What to execute for a statement to arrive as it is. */
  String sendable(Statement statement, String sql) throws SQLException {
    return sql;
  }

  abstract long copyOut(
      Session session, String query, List<ColumnType> types, Consumer<byte[]> lines)
      throws SQLException;

  /** Ends what the connection is doing; it is called from another thread. */
  abstract void cancel(Connection connection, @Nullable Statement running) throws SQLException;

  /** Ends a wait that the driver's {@code abort} would not; it is called from another thread. */
  void unblock(Connection connection) throws SQLException {}

  /** The failure's SQLSTATE as PostgreSQL would give it, as far as Ladle acts on it. */
  String state(SQLException failure) {
    return failure.getSQLState() == null ? "" : failure.getSQLState();
  }
}
