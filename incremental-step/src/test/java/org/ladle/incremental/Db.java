package org.ladle.incremental;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.ladle.core.StopSignal;
import org.ladle.core.step.Connector;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.Databases;
import org.ladle.database.TestConnector;
import org.ladle.database.dialect.Database;
import org.ladle.database.schema.TableName;
import org.ladle.database.session.Session;

/**
 * A test database of any kind. Statements are separated by "; ".
 *
 * @param words puts a test's statement into the database's own words; it may make several of it
 */
record Db(String name, TestConnector.Opener opener, UnaryOperator<String> words)
    implements Connector {
  Db(String name, TestConnector.Opener opener) {
    this(name, opener, UnaryOperator.identity());
  }

  /** The same with more of its own words, as pairs of a pattern and what stands for it. */
  Db saying(String... pairs) {
    return new Db(
        name,
        opener,
        sql -> {
          String said = words.apply(sql);
          for (int i = 0; i < pairs.length; i += 2) {
            said = said.replaceAll(pairs[i], pairs[i + 1]);
          }
          return said;
        });
  }

  static Db at(String name, String url) {
    return new Db(name, () -> DriverManager.getConnection(url));
  }

  @Override
  public Connection open() throws SQLException {
    return opener.open();
  }

  /** Runs statements, in which a bare '10:00' is that time on 1 May 2024. */
  void execute(String statements) {
    try (Connection connection = open();
        Statement statement = connection.createStatement()) {
      for (String sql :
          words
              .apply(statements.replaceAll("'(\\d\\d:\\d\\d)'", "'2024-05-01 $1:00'"))
              .split("; ")) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(statements, e);
    }
  }

  List<String> rows(String query) {
    try (Connection connection = open();
        ResultSet result = connection.createStatement().executeQuery(words.apply(query))) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(
            row(result).replaceAll("2024-05-01 (\\d\\d:\\d\\d)(:00(\\.0+)?(?![.\\d]))?", "$1"));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(query, e);
    }
  }

  /** The tables of its own schema. */
  List<String> tables() {
    try (Database db = Databases.open(this, StopSignal.NEVER).begin(Session.Mode.SNAPSHOT, 60)) {
      return db.catalog().tables(Optional.empty()).stream().map(TableName::name).toList();
    }
  }

  /** The rows of all of them that a failed run must leave as they are. */
  List<String> everything() {
    List<String> rows = new ArrayList<>();
    try (Database db = Databases.open(this, StopSignal.NEVER).begin(Session.Mode.SNAPSHOT, 60)) {
      for (TableName table : db.catalog().tables(Optional.empty())) {
        if (!table.name().matches("(?i)ladle_(runs|locks)")) {
          rows.addAll(
              db.query("SELECT * FROM " + table.sql(), row -> table.name() + " " + row(row)));
        }
      }
    }
    return rows.stream().sorted().toList();
  }

  private static String row(ResultSet result) throws SQLException {
    StringJoiner row = new StringJoiner("|");
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      row.add(cell(result, i));
    }
    return row.toString();
  }

  /** Truth values and times as PostgreSQL writes them. */
  private static String cell(ResultSet result, int column) throws SQLException {
    String text = result.getString(column);
    int type = result.getMetaData().getColumnType(column);
    if (text != null && (type == Types.BOOLEAN || type == Types.BIT) && !text.matches("[01]{2,}")) {
      return result.getBoolean(column) ? "t" : "f";
    }
    return text != null && (type == Types.TIMESTAMP || type == Types.TIME)
        ? text.replaceFirst("(\\.\\d*[1-9])0+$|\\.0+$", "$1")
        : text;
  }

  /** Takes the place of the host's connection of the same name. */
  MemoryHost serve(MemoryHost host) {
    host.connections.replaceAll(other -> other.name().equals(name) ? this : other);
    return host;
  }
}
