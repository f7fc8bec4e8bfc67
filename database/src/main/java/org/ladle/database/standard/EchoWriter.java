package org.ladle.database.standard;

import static java.util.stream.Collectors.toList;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.ladle.database.dialect.Database;
import org.ladle.database.dialect.StagingLayout;
import org.ladle.database.schema.Column;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.WorkColumn;
import org.ladle.database.type.ColumnType;
import org.ladle.database.type.ColumnType.Family;
import org.ladle.database.type.CopyLine;

/**
 * Fills a staging table in a database that may change values without an error. It first stores them
 * in a table of its own and reads them back, and refuses those that differ.
 */
public class EchoWriter extends BatchWriter {
  private static final String ECHO = "ladle_echo";

  private final Database db;
  private final List<Column> doubtful;
  private final String table;

  /** Takes the test for the columns whose values must be tried. */
  public EchoWriter(Database db, StagingLayout stage, Predicate<Column> isDoubtful) {
    super(db, stage);
    this.db = db;
    doubtful = WorkColumn.staged(stage.columns).stream().filter(isDoubtful).collect(toList());
    table = stage.table.replaceFirst("^ladle", ECHO);
    if (!doubtful.isEmpty()) {
      db.target()
          .temporaryTables()
          .create(
              table,
              "place integer, "
                  + Sql.list(doubtful, column -> column.sql() + " " + column.definition()),
              Collections.emptyList());
    }
  }

  @Override
  protected void insert(List<Column> columns, List<List<@Nullable String>> values) {
    List<Column> tried = new ArrayList<>();
    List<List<@Nullable String>> sent = new ArrayList<>();
    values.forEach(any -> sent.add(new ArrayList<>()));
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (doubtful.stream().anyMatch(other -> other.name().equals(column.name()))) {
        tried.add(column);
        for (int row = 0; row < values.size(); row++) {
          sent.get(row).add(values.get(row).get(i));
        }
      }
    }
    if (!tried.isEmpty()) {
      requireEcho(tried, sent);
    }
    super.insert(columns, values);
  }

  private void requireEcho(List<Column> columns, List<List<@Nullable String>> sent) {
    List<Column> placed = new ArrayList<>(columns);
    placed.add(new Column("place", ColumnType.INTEGER, false).bare("place"));
    for (int row = 0; row < sent.size(); row++) {
      sent.get(row).add(String.valueOf(row));
    }
    insert(table, placed, sent);
    List<List<@Nullable String>> stored = new ArrayList<>();
    db.stream(
        columns,
        Column::sql,
        " FROM " + table + " ORDER BY place",
        line -> stored.add(CopyLine.cells(line)));
    db.execute("DELETE FROM " + table);
    db.link()
        .run(
            () -> {
              for (int row = 0; row < sent.size(); row++) {
                for (int i = 0; i < columns.size(); i++) {
                  if (!isSame(columns.get(i), sent.get(row).get(i), stored.get(row).get(i))) {
                    throw new SQLException(sent.get(row).get(i), "22000");
                  }
                }
              }
            });
  }

  private boolean isSame(Column column, @Nullable String sent, @Nullable String stored)
      throws SQLException {
    if (sent == null || stored == null || sent.equals(stored)) {
      return Objects.equals(sent, stored);
    }
    if (column.isPadded()) {
      return stored.replaceFirst(" +$", "").equals(sent.replaceFirst(" +$", ""));
    }
    Object one = JdbcValues.of(column.type(), sent, db.zone());
    Object other = JdbcValues.of(column.type(), stored, db.zone());
    if (column.type().family() == Family.DECIMAL) {
      return ((BigDecimal) one).compareTo((BigDecimal) other) == 0;
    }
    return column.type().is("uuid")
        ? sent.equalsIgnoreCase(stored)
        : Objects.deepEquals(one, other);
  }
}
