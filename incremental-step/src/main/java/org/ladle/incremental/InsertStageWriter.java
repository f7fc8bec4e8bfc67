package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.CopyLine;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/**
 * Fills a {@link Stage} in MySQL, by INSERTs of many rows. LOAD DATA would need a driver option,
 * and turns bad values into warnings. A refused statement is halved until its bad rows are alone.
 */
final class InsertStageWriter implements StageWriter {
  private static final int STATEMENT_BYTES = 1 << 19;
  private static final String[] BAD_VALUE = {"22", "23"};

  private final Load load;
  private final Session session;
  private final Stage stage;
  private final List<Slot> slots;
  private final List<List<@Nullable String>> rows = new ArrayList<>();
  private long bytes;

  InsertStageWriter(Load load, Stage stage) {
    this.load = load;
    this.session = load.session;
    this.stage = stage;
    this.slots = stage.read();
  }

  @Override
  public void accept(byte[] line) {
    rows.add(CopyLine.cells(line));
    bytes += line.length;
    if (bytes >= STATEMENT_BYTES) {
      finish();
    }
  }

  @Override
  public void finish() {
    if (!rows.isEmpty()) {
      insert(rows);
    }
    rows.clear();
    bytes = 0;
  }

  private void insert(List<List<@Nullable String>> some) {
    if (!session.attempt(() -> session.execute(statement(some)), BAD_VALUE).isPresent()) {
      return;
    }
    if (some.size() > 1) {
      insert(some.subList(0, some.size() / 2));
      insert(some.subList(some.size() / 2, some.size()));
    } else {
      session.execute(statement(Collections.singletonList(sifted(some.get(0)))));
    }
  }

  /** The row without the values that the server refuses, and marked for the first of them. */
  private List<@Nullable String> sifted(List<@Nullable String> row) {
    List<@Nullable String> sifted = new ArrayList<>(row);
    for (int i = 0; i < slots.size(); i++) {
      String alone =
          "INSERT INTO "
              + stage.table
              + " ("
              + slots.get(i).sql
              + ") VALUES ("
              + literal(i, row.get(i))
              + ")";
      session.savepoint();
      Optional<DatabaseException> refusal =
          session.attempt(() -> session.execute(alone), BAD_VALUE);
      session.undoToSavepoint();
      if (refusal.isPresent()) {
        String column = slots.get(i).column.name();
        String cause = TEXT.get("value.refused", row.get(i), slots.get(i).column.definition());
        if (!stage.marks) {
          throw Stage.badRow(
              Sql.list(
                  load.shape.keyFields, key -> key.label() + "=" + row.get(slots.indexOf(key))),
              column,
              cause);
        }
        sifted.set(i, null);
        if (sifted.get(slots.size() + 2) == null) {
          sifted.set(slots.size() + 1, column);
          sifted.set(slots.size() + 2, cause);
        }
      }
    }
    return sifted;
  }

  private String statement(List<List<@Nullable String>> some) {
    StringBuilder sql =
        new StringBuilder("INSERT INTO " + stage.table + " (" + stage.copiedColumns() + ") VALUES");
    String before = " (";
    for (List<@Nullable String> row : some) {
      for (int i = 0; i < row.size(); i++) {
        sql.append(i == 0 ? before : ",").append(literal(i, row.get(i)));
      }
      before = "),(";
    }
    return sql.append(')').toString();
  }

  private String literal(int position, @Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    if (position >= slots.size()) {
      return session.dialect().literal(text);
    }
    ColumnType type = slots.get(position).column.type();
    return type.literal(
        type.family() == Family.TIMESTAMPTZ ? Zones.withOffset(text, load.zone) : text);
  }
}
