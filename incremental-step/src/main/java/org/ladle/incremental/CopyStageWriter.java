package org.ladle.incremental;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.database.CopyWriter;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/**
 * Copies lines into a {@link Stage}. COPY refuses a whole batch for one bad value and does not say
 * whose it is, so each batch is kept until it is in. A refused one goes in again as text, and the
 * server tries its values row by row.
 */
final class CopyStageWriter implements StageWriter {
  private static final long BATCH_BYTES = 16 << 20;
  private static final int ARRAY_OVERHEAD = 24;
  private static final String RAW = "ladle_raw";

  private final Load load;
  private final Session session;
  private final Stage stage;
  private final List<byte[]> batch = new ArrayList<>();
  private long bytes;
  private @Nullable CopyWriter copy;

  CopyStageWriter(Load load, Stage stage) {
    this.load = load;
    this.session = load.session;
    this.stage = stage;
  }

  @Override
  public void accept(byte[] line) {
    if (copy == null) {
      session.savepoint();
      copy = session.copyIn(stage.table + " (" + stage.copiedColumns() + ")");
    }
    copy.write(line);
    batch.add(line);
    bytes += line.length + ARRAY_OVERHEAD;
    if (bytes >= BATCH_BYTES) {
      endBatch();
    }
  }

  @Override
  public void finish() {
    endBatch();
    stage.analyze();
  }

  private void endBatch() {
    if (copy == null) {
      return;
    }
    try {
      copy.finish();
      session.releaseSavepoint();
    } catch (DatabaseException e) {
      // Some types' input reports a syntax error (42601) in place of a data exception.
      if (!e.is("22", "23", "42601")) {
        throw e;
      }
      session.undoToSavepoint();
      sift();
    }
    copy = null;
    batch.clear();
    bytes = 0;
  }

  private void sift() {
    List<Slot> slots = stage.read();
    Unstorables.remove(load, stage, batch);
    session.execute(
        "CREATE TEMPORARY TABLE "
            + RAW
            + " ("
            + Sql.list(slots, slot -> slot.sql + " text")
            + ", n bigint, bad_column text, cause text, bad_key boolean) ON COMMIT DROP");
    CopyWriter raw = session.copyIn(RAW + " (" + stage.copiedColumns() + ")");
    batch.forEach(raw::write);
    raw.finish();
    session.execute("DO " + Sql.literal(trial(slots)));
    if (!stage.marks) {
      List<LadleException> bad =
          session.query(
              "SELECT "
                  + load.shape.keyText("s")
                  + ", bad_column, cause FROM "
                  + RAW
                  + " s WHERE cause IS NOT NULL",
              row -> Stage.badRow(row.getString(1), row.getString(2), row.getString(3)));
      if (!bad.isEmpty()) {
        throw bad.get(0);
      }
    }
    List<Slot> keys = load.shape.keyInputs();
    String values =
        Sql.list(
            slots,
            slot ->
                slot.column
                    .type()
                    .cast(
                        "CASE WHEN bad_key IS "
                            + (keys.contains(slot) ? "NOT TRUE" : "NULL")
                            + " THEN "
                            + slot.sql
                            + " END"));
    session.execute(
        String.format(
            "INSERT INTO %s (%s, n, bad_column, cause) SELECT %s, n, bad_column, cause FROM %s; DROP TABLE %4$s",
            stage.table, Slot.names(slots), values, RAW));
  }

  /** A block that assigns each row's values to variables of their types, the key's first. */
  private String trial(List<Slot> slots) {
    List<Slot> keys = load.shape.keyInputs();
    List<Slot> ordered = new ArrayList<>(slots);
    ordered.sort(Comparator.comparing(slot -> !keys.contains(slot)));
    StringBuilder variables = new StringBuilder();
    StringBuilder tries = new StringBuilder();
    for (Slot slot : ordered) {
      variables.append(String.format("v%s %s; ", slot.sql, slot.column.type().sql()));
      tries.append(
          String.format(
              "tried := %s; in_key := %s; v%3$s := r.%3$s; ",
              Sql.literal(slot.column.name()), keys.contains(slot), slot.sql));
    }
    return String.format(
        "DECLARE r record; tried text; in_key boolean; %1$sBEGIN FOR r IN SELECT ctid AS place, * FROM %2$s LOOP"
            + " BEGIN %3$sEXCEPTION WHEN data_exception OR integrity_constraint_violation OR syntax_error THEN"
            + " UPDATE %2$s SET bad_column = coalesce(bad_column, tried), cause = coalesce(cause, SQLERRM), bad_key = in_key WHERE ctid = r.place;%4$s"
            + " END; END LOOP; END",
        variables, RAW, tries, stage.marks ? "" : " EXIT;");
  }
}
