package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.database.CopyLine;

/** Takes incoming rows, makes their values fit the slots, and passes them on as COPY lines. */
final class Intake {
  private final Shape shape;
  private final List<Slot> slots;
  private final boolean marks;
  private final Consumer<byte[]> out;
  private final boolean converts;
  private final CopyLine line = new CopyLine();
  private long count;

  /**
   * Takes the values of some slots.
   *
   * @param marks whether lines end in the three cells of a {@link Stage} that marks bad rows
   */
  Intake(Shape shape, List<Slot> slots, boolean marks, Consumer<byte[]> out) {
    this.shape = shape;
    this.slots = slots;
    this.marks = marks;
    this.out = out;
    this.converts = slots.stream().anyMatch(slot -> slot.conversion.isPresent());
  }

  long count() {
    return count;
  }

  /** A line from the source's COPY. Its bytes pass undecoded where no value needs a check. */
  void addLine(byte[] raw) {
    if (converts) {
      addCells(CopyLine.cells(raw)::get);
    } else {
      count++;
      out.accept(
          marks
              ? line.clear().addAll(raw).add(Long.toString(count)).add(null).add(null).toBytes()
              : raw);
    }
  }

  /** The text of one row's values, by the position of their slots. */
  interface Cells {
    @Nullable String text(int slot);
  }

  void addCells(Cells cells) {
    count++;
    line.clear();
    String badColumn = null;
    String cause = null;
    for (int i = 0; i < slots.size(); i++) {
      Slot slot = slots.get(i);
      try {
        String text = cells.text(i);
        line.add(
            text != null && slot.conversion.isPresent() ? slot.conversion.get().apply(text) : text);
      } catch (Conversion.Unfit unfit) {
        if (!marks) {
          throw Stage.badRow(keyText(cells), slot.column.name(), LadleException.describe(unfit));
        }
        line.add(null);
        if (cause == null) {
          badColumn = slot.column.name();
          cause = unfit.getMessage();
        }
      }
    }
    if (marks) {
      line.add(Long.toString(count)).add(badColumn).add(cause);
    }
    out.accept(line.toBytes());
  }

  private String keyText(Cells cells) {
    return shape.describeKey(
        key -> {
          try {
            return cells.text(slots.indexOf(key));
          } catch (Conversion.Unfit unreadable) {
            return "? (" + TEXT.get("row.number", count) + ")";
          }
        });
  }
}
