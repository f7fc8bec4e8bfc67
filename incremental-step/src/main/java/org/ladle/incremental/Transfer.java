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

/** One COPY from the source's snapshot into a table of a PostgreSQL target. */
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
    this.slots = Slot.where(load.shape.slots, slot -> slot.field.isPresent());
    this.rows = rows;
  }

  /** Whether the rows can go in COPY's binary format, which neither side has to print or parse. */
  boolean isBinary() {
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
    List<Column> fields = snapshot.source.fields(slots);
    boolean binary = isBinary();
    CopyWriter copy = binary ? load.session.copyBinaryIn(columns) : load.session.copyIn(columns);
    Intake intake = new Intake(load.shape, slots, false, copy::write);
    Progress progress = new Progress(load.context);
    Consumer<byte[]> each =
        row -> {
          intake.addLine(row);
          progress.advance();
        };
    try {
      load.counts.read =
          binary
              ? snapshot.session.copyBinaryOut(Rows.select(fields, Column::sql) + rows, each)
              : snapshot.copy(fields, rows, each);
    } catch (DatabaseException ofTheSource) {
      if (ofTheSource.isPassing()) {
        throw ofTheSource;
      }
      // The target has refused nothing, so no other way would fare better.
      throw new LadleException(LadleException.describe(ofTheSource), ofTheSource);
    }
    return copy.finish();
  }
}
