package org.ladle.database.mysql;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.ladle.database.schema.Column;
import org.ladle.database.session.DatabaseException;
import org.ladle.database.session.Failure;
import org.ladle.database.session.Session;
import org.ladle.database.type.ColumnType.Family;
import org.ladle.database.type.CopyLine;

/**
 * Sends lines by LOAD DATA LOCAL, where the server and the connection's own options allow that. The
 * driver is given a stream in memory, which is all that it sends, whatever file the server asks
 * for.
 */
final class LoadData {
  private static final String SET_STREAM = "setLocalInfileInputStream";

  /** The drivers' statements that take a stream. */
  private static final String[] STATEMENTS = {
    "org.mariadb.jdbc.Statement",
    "org.mariadb.jdbc.MariaDbStatement",
    "com.mysql.cj.jdbc.JdbcStatement",
    "com.mysql.jdbc.Statement"
  };

  private final Session session;
  private volatile boolean allowed = true;

  LoadData(Session session) {
    this.session = session;
  }

  /**
   * Readies a lot without the session. What it gives sends it, and tells whether the table has
   * taken all lines as they are.
   */
  BooleanSupplier ready(String table, List<Column> columns, List<byte[]> lines) {
    if (!allowed) {
      return () -> false;
    }
    InputStream data = new ByteArrayInputStream(data(columns, lines));
    return () -> allowed && took(statement(table, columns), data, lines.size());
  }

  /**
   * LOAD DATA LOCAL only warns of a row that it changes or skips, so after any warning the lot is
   * undone, and left to an INSERT.
   */
  private boolean took(String statement, InputStream data, int rows) {
    boolean took = false;
    session.savepoint();
    try {
      took = send(statement, data) == rows && session.number("SHOW COUNT(*) WARNINGS") == 0;
    } catch (DatabaseException e) {
      if (e.isPassing() || e.is(Failure.LOCK_TIMEOUT)) {
        throw e;
      }
      allowed = e.is(Failure.BAD_VALUE, Failure.CONSTRAINT);
    }
    if (took) {
      session.releaseSavepoint();
    } else {
      session.undoToSavepoint();
    }
    return took;
  }

  /** The separators are in hex, since the meaning of a backslash depends on the session's mode. */
  private static String statement(String table, List<Column> columns) {
    List<String> cells = new ArrayList<>();
    List<String> converted = new ArrayList<>();
    for (Column column : columns) {
      String variable = "@ladle_" + converted.size();
      if (column.type().family() == Family.BINARY) {
        converted.add(column.sql() + " = unhex(substring(" + variable + ", 3))");
      } else if (column.definition().matches("(bit|year)\\b.*")) {
        converted.add(column.sql() + " = CAST(" + variable + " AS UNSIGNED)");
      } else {
        variable = column.sql();
      }
      cells.add(variable);
    }
    return String.format(
        "LOAD DATA LOCAL INFILE 'ladle-stream' INTO TABLE %s CHARACTER SET utf8mb4 FIELDS TERMINATED BY X'09' ESCAPED BY X'5C' LINES TERMINATED BY X'0A' (%s)%s",
        table,
        String.join(", ", cells),
        converted.isEmpty() ? "" : " SET " + String.join(", ", converted));
  }

  private byte[] data(List<Column> columns, List<byte[]> lines) {
    Family[] families =
        columns.stream().map(column -> column.type().family()).toArray(Family[]::new);
    List<byte[]> sent = new ArrayList<>(lines);
    sent.replaceAll(line -> readsAsItIs(families, line) ? line : respelt(families, line));
    ByteBuffer data = ByteBuffer.allocate(sent.stream().mapToInt(line -> line.length).sum());
    sent.forEach(data::put);
    return data.array();
  }

  /** COPY's format is the server's, but for zones and two escapes. */
  private static boolean readsAsItIs(Family[] families, byte[] line) {
    int cell = 0;
    int start = 0;
    for (int i = 0; i < line.length; i++) {
      if (line[i] == '\t' || line[i] == '\n') {
        Family family = families[cell++];
        int first = start;
        if (family.isCalendar()
            && line[start] != '\\'
            && (family == Family.TIMESTAMPTZ
                || !TimeTexts.isPlain(i - start, place -> line[first + place]))) {
          return false;
        }
        start = i + 1;
      } else if (line[i] == '\\' && (line[i + 1] == 'f' || line[i + 1] == 'v')) {
        return false;
      }
    }
    return true;
  }

  private byte[] respelt(Family[] families, byte[] line) {
    List<@Nullable String> cells = CopyLine.cells(line);
    StringJoiner respelt = new StringJoiner("\t", "", "\n");
    for (int i = 0; i < families.length; i++) {
      String text = cells.get(i);
      if (text == null) {
        respelt.add("\\N");
      } else {
        text =
            families[i].isCalendar() ? TimeTexts.stored(families[i], text, session.zone()) : text;
        respelt.add(text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n"));
      }
    }
    return respelt.toString().getBytes(StandardCharsets.UTF_8);
  }

  /** Gives the number of rows written. Nothing is sent unless the driver has taken the stream. */
  private long send(String sql, InputStream data) {
    for (Matcher variable = Pattern.compile("@ladle_\\d+").matcher(sql); variable.find(); ) {
      session.atClose("SET " + variable.group() + " = NULL");
    }
    return session
        .link()
        .call(
            () -> {
              try (Statement statement = session.link().statement()) {
                String sendable = session.sendable(statement, sql);
                allowed = hand(statement, data);
                try {
                  return allowed ? statement.executeUpdate(sendable) : 0;
                } finally {
                  // Connector/J would keep it for the connection's next user.
                  hand(statement, null);
                }
              }
            });
  }

  private static boolean hand(Statement statement, @Nullable InputStream data) {
    for (String name : STATEMENTS) {
      try {
        Class<?> type = Class.forName(name, false, statement.getClass().getClassLoader());
        if (statement.isWrapperFor(type)) {
          type.getMethod(SET_STREAM, InputStream.class).invoke(statement.unwrap(type), data);
          return true;
        }
      } catch (ReflectiveOperationException | SQLException anotherDriver) {
        // Then the next may be it.
      }
    }
    return false;
  }
}
