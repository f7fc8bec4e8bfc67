package org.ladle.database;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.ladle.database.ColumnType.Family;

/** SQLite as a source. A column's declared type is only a hint there, and times are text. */
final class SqliteDialect extends JdbcDialect {
  SqliteDialect(DatabaseMetaData database) throws SQLException {
    super(database);
  }

  @Override
  public boolean readsOneSnapshot() {
    return true;
  }

  @Override
  String time(Family family, Times time) {
    return literal(Times.format(time.wall(), ""));
  }

  /** ISO text without a zone, in one spelling. Any other value is NULL here, and so always read. */
  @Override
  public String comparable(Column column) {
    if (!column.type().family().isCalendar()) {
      return column.sql();
    }
    return String.format(
        "CASE WHEN %1$s GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*' AND substr(%1$s, 11) NOT GLOB '*[^0-9:. T]*'"
            + " THEN replace(%1$s, 'T', ' ') || substr(' 00:00:00', length(%1$s) - 9) END",
        column.sql());
  }

  @Override
  public String isUnset(Column column) {
    return comparable(column) + " IS NULL";
  }

  @Override
  public String equalOrBothNull(String left, String right) {
    return left + " IS " + right;
  }

  @Override
  public String rowAfter(int skipped) {
    return " LIMIT 1 OFFSET " + skipped;
  }

  @Override
  void prepare(Session session) {
    session.atClose("PRAGMA busy_timeout = " + session.number("PRAGMA busy_timeout"));
  }

  @Override
  void begin(Session session, Session.Mode mode, int lockTimeoutSeconds) {
    session.execute("PRAGMA busy_timeout = " + 1000L * lockTimeoutSeconds);
  }

  @Override
  @Nullable Object value(Session session, ResultSet rows, int column, ColumnType type)
      throws SQLException {
    Object value = rows.getObject(column);
    boolean isFlag =
        type.family() == Family.BOOLEAN && value instanceof Integer && ((Integer) value & ~1) == 0;
    return isFlag ? Boolean.valueOf(Integer.valueOf(1).equals(value)) : value;
  }

  @Override
  String state(SQLException failure) {
    int busy = 5;
    return failure.getErrorCode() == busy ? "55P03" : "42000";
  }
}
