package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.HISTORY;
import static org.ladle.incremental.LoadSettings.LOOKUPS;
import static org.ladle.incremental.LoadSettings.REBUILD_PERCENT;
import static org.ladle.incremental.LoadSettings.SOURCE_ID_COLUMN;
import static org.ladle.incremental.LoadSettings.SURROGATE_SEQUENCE;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ladle.core.LadleException;
import org.ladle.core.setting.Declared;
import org.ladle.database.Check;
import org.ladle.database.Column;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/**
 * The statements for MySQL and MariaDB. MariaDB joins by index only, so temporary tables get one on
 * their key. Locks and temporary tables last until the session closes, which serves one
 * transaction.
 */
final class MySqlStatements extends Statements {
  /** An InnoDB index takes 16 columns and 3,072 bytes, and a character up to four of those. */
  private static final int INDEX_COLUMNS = 16;

  private static final int INDEX_CHARACTERS = 700;

  @Override
  List<Declared> unsupported() {
    return Arrays.asList(HISTORY, LOOKUPS, SOURCE_ID_COLUMN, SURROGATE_SEQUENCE, REBUILD_PERCENT);
  }

  @Override
  void begin(Session session, TableName target) {
    session.useDatabase(target.schema());
  }

  @Override
  void lock(Session session, TableName table, boolean exclusive) {
    String name = "'ladle " + OwnTables.lockId(table) + "'";
    session.atClose("DO RELEASE_LOCK(" + name + ")");
    // A lock that is taken twice would have to be released twice.
    if (!session.holds(
        String.format(
            "IF(IS_USED_LOCK(%1$s) <=> CONNECTION_ID(), 1, GET_LOCK(%1$s, @@lock_wait_timeout))",
            name))) {
      throw new LadleException(TEXT.get("run.lock_timeout", table));
    }
  }

  @Override
  void createTemporary(Session session, String table, String columns, List<Slot> keys) {
    session.atClose(drop(table));
    session.execute(
        "CREATE TEMPORARY TABLE "
            + table
            + " ("
            + columns
            + ", "
            + index(keys)
            + ") ENGINE = InnoDB");
  }

  @Override
  long materialize(Session session, String table, String query, List<Slot> keys) {
    session.atClose(drop(table));
    session.execute(drop(table));
    return session.update(
        "CREATE TEMPORARY TABLE " + table + " (" + index(keys) + ") ENGINE = InnoDB " + query);
  }

  private static String drop(String table) {
    return "DROP TEMPORARY TABLE IF EXISTS " + table;
  }

  /** The index on the keys, or on the row number where there are none. */
  private static String index(List<Slot> keys) {
    List<Slot> indexed = keys.subList(0, Math.min(INDEX_COLUMNS, keys.size()));
    return indexed.isEmpty()
        ? "KEY (n)"
        : "KEY ("
            + Sql.list(
                indexed, key -> key.sql + prefix(key.column, INDEX_CHARACTERS / indexed.size()))
            + ")";
  }

  private static String prefix(Column column, int most) {
    Matcher sized =
        Pattern.compile("(var)?(char|binary)\\((\\d+)\\).*").matcher(column.definition());
    if (sized.matches()) {
      return Integer.parseInt(sized.group(3)) > most ? "(" + most + ")" : "";
    }
    int tiniest = 63;
    return column.definition().matches("\\w*(text|blob)\\b.*")
        ? "(" + Math.min(tiniest, most) + ")"
        : "";
  }

  /** ANALYZE would commit the transaction, and InnoDB samples temporary tables by itself. */
  @Override
  void analyze(Session session, String table, String columns) {}

  @Override
  String again(Session session, String table, List<Slot> keys) {
    materialize(session, table + "_again", "SELECT * FROM " + table, keys);
    return table + "_again";
  }

  @Override
  <T> T hashed(Session session, Supplier<T> statement) {
    return statement.get();
  }

  /** InnoDB keeps count of its rows, and an index is used wherever there is one. */
  @Override
  boolean seemsSmall(Session session, String rows) {
    return false;
  }

  @Override
  <T> T inOnePass(Session session, TableName table, Column key, Supplier<T> statement) {
    return statement.get();
  }

  /** Without an index on the target, one pass over it finds the rows by the stage's index. */
  @Override
  String matching(Load load, String rows, String isStaged, boolean indexed) {
    if (indexed) {
      return rows;
    }
    materialize(
        load.session,
        "ladle_matching",
        "SELECT * FROM " + rows + " t WHERE " + isStaged,
        load.shape.keys);
    return "ladle_matching";
  }

  @Override
  StageWriter stageWriter(Load load, Stage stage) {
    return new InsertStageWriter(load, stage);
  }

  @Override
  String differ(List<Slot> slots, Function<Slot, String> left, Function<Slot, String> right) {
    return "(NOT "
        + Sql.all(
            slots, slot -> exact(slot, left.apply(slot)) + " <=> " + exact(slot, right.apply(slot)))
        + ")";
  }

  private static String exact(Slot slot, String value) {
    Family family = slot.column.type().family();
    return family == Family.TEXT || family == Family.OTHER
        ? "CAST(" + value + " AS BINARY)"
        : value;
  }

  @Override
  String text(String expression) {
    return "CONVERT(" + expression + " USING utf8mb4)";
  }

  @Override
  String byCodePoint(String text) {
    return "CAST(" + text(text) + " AS BINARY)";
  }

  /** A sort looks only at the start of a long value, so it gets a digest. */
  @Override
  String byContent(List<Slot> slots, String alias) {
    return "crc32(concat_ws(',', "
        + Sql.list(slots, slot -> "coalesce(hex(CAST(" + slot.of(alias) + " AS BINARY)), '-')")
        + ")), "
        + Sql.list(slots, slot -> exact(slot, slot.of(alias)));
  }

  @Override
  String direction(boolean ascending) {
    return ascending ? "" : " DESC";
  }

  @Override
  String fence() {
    return "";
  }

  @Override
  String passes(Check check, List<Slot> slots) {
    String condition = check.condition();
    for (Slot slot : slots) {
      condition = condition.replace(slot.column.sql(), slot.of("s"));
    }
    return "(" + condition + ")";
  }

  @Override
  String overridingIdentity() {
    return "";
  }

  @Override
  String update(TableName table, Map<Column, String> values, String source, String condition) {
    return String.format(
        "UPDATE %s t, %s s SET %s WHERE %s",
        table.sql(),
        source,
        Sql.list(values.entrySet(), v -> "t." + v.getKey().sql() + " = " + v.getValue()),
        condition);
  }

  @Override
  String delete(TableName table, String alias, Optional<String> using) {
    return "DELETE "
        + alias
        + " FROM "
        + table.sql()
        + " "
        + alias
        + using.map(other -> ", " + other).orElse("");
  }

  /** None is ever deferred. */
  @Override
  void checkConstraints(Session session) {}

  @Override
  String identity() {
    return "bigint AUTO_INCREMENT UNIQUE";
  }

  @Override
  String ownTable(TableName table, String columns) {
    String types =
        columns
            .replace("NAME", "varchar(191)")
            .replace("MOMENT", "datetime(6)")
            .replace(" text", " mediumtext");
    return "CREATE TABLE IF NOT EXISTS "
        + table.sql()
        + " ("
        + types
        + ") ENGINE = InnoDB COLLATE utf8mb4_bin";
  }
}
