package org.ladle.incremental;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.CopyWriter;
import org.ladle.database.DatabaseException;
import org.ladle.database.Sql;

/** Moves rows from the source's snapshot into the stage, or into a PostgreSQL table. */
final class Transfer {
  /** What the target says to a value or a row that it does not take. */
  static final String[] REFUSALS = {"22", "23", "0A", "42601", Screening.OVERSIZED};

  private final Load load;
  private final Snapshot snapshot;
  private final List<Slot> slots;
  private final String rows;

  /** Takes FROM and WHERE for the rows to copy. */
  Transfer(Load load, Snapshot snapshot, String rows) {
    this.load = load;
    this.snapshot = snapshot;
    this.slots = load.shape.read();
    this.rows = rows;
  }

  Stage stage(Rejects rejects) {
    Stage stage = Stage.ofRows(load);
    // Only lines of text can be kept for the error hop, or searched for a value that is refused.
    if (!stage.marks
        && isBinary()
        && !load.session.attempt(() -> into(stage.table, slot -> slot.sql), REFUSALS).isPresent()) {
      stage.analyze();
      return stage;
    }
    StageWriter writer = stage.writer();
    Intake intake = new Intake(load.shape, slots, stage.marks, writer);
    read(
        false,
        line -> {
          rejects.keep(line);
          intake.addLine(line);
        });
    writer.finish();
    return stage;
  }

  /** Whether the rows can go in COPY's binary format, which neither side has to print or parse. */
  private boolean isBinary() {
    return snapshot.session.dialect().isPostgres()
        && load.session.dialect().isPostgres()
        && slots.stream().allMatch(Transfer::keepsItsBytes);
  }

  /** Other types may have no binary form, or one that holds the ids of one database's objects. */
  private static boolean keepsItsBytes(Slot slot) {
    ColumnType type = slot.column.type();
    return !slot.conversion.isPresent()
        && type.isBuiltIn()
        && type.sql().equals(slot.field.get().type().sql())
        && (type.family() != Family.OTHER || type.name().matches("uuid|jsonb?|interval"));
  }

  /**
   * Copies the rows, counts them as read, and gives the number that the table has taken.
   *
   * @throws DatabaseException with one of the {@link #REFUSALS} only if the target refuses a row
   */
  long into(String table, Function<Slot, String> column) {
    String columns = table + " (" + Sql.list(slots, column) + ")";
    boolean binary = isBinary();
    CopyWriter copy = binary ? load.session.copyBinaryIn(columns) : load.session.copyIn(columns);
    try {
      read(
          binary,
          binary ? copy::write : new Intake(load.shape, slots, false, copy::write)::addLine);
    } catch (DatabaseException ofTheSource) {
      if (ofTheSource.isPassing()) {
        throw ofTheSource;
      }
      // The target has refused nothing, so no other way would fare better.
      throw new LadleException(LadleException.describe(ofTheSource), ofTheSource);
    }
    return copy.finish();
  }

  private void read(boolean binary, Consumer<byte[]> out) {
    List<Column> fields = snapshot.source.fields(slots);
    Progress progress = new Progress(load.context);
    Consumer<byte[]> each = out.andThen(row -> progress.advance());
    load.counts.read =
        binary
            ? snapshot.session.copyBinaryOut(Rows.select(fields, Column::sql) + rows, each)
            : snapshot.copy(fields, rows, each);
  }
}
