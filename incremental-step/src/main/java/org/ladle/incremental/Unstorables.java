package org.ladle.incremental;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ladle.database.CopyLine;

/**
 * Takes out of a stage's lines what the target's encoding lacks. The server cannot try such values
 * one by one, since it refuses them even as text.
 */
final class Unstorables {
  private static final String CAUSE = "value.encoding";

  private final Shape shape;
  private final Stage stage;
  private final List<Slot> slots;
  private final Encoding encoding;

  private Unstorables(Shape shape, Stage stage, Encoding encoding) {
    this.shape = shape;
    this.stage = stage;
    this.slots = stage.read();
    this.encoding = encoding;
  }

  /** Marks the lines that hold such a value, or fails naming the first. */
  static void remove(Load load, Stage stage, List<byte[]> lines) {
    Stream<String> marks =
        Stream.concat(
            Stream.of(TEXT.get(CAUSE, "", "")),
            stage.read().stream().map(slot -> slot.column.name()));
    Encoding encoding =
        new Encoding(
            load.session,
            Stream.concat(marks, lines.stream().map(line -> new String(line, UTF_8))));
    if (!encoding.hasAll()) {
      lines.replaceAll(new Unstorables(load.shape, stage, encoding)::without);
    }
  }

  private byte[] without(byte[] line) {
    List<@Nullable String> cells = CopyLine.cells(line);
    for (int i = 0; i < slots.size(); i++) {
      OptionalInt point = encoding.firstLacking(Objects.toString(cells.get(i), ""));
      if (point.isPresent()) {
        refuse(cells, i, TEXT.get(CAUSE, Encoding.code(point.getAsInt()), encoding.name));
      }
    }
    CopyLine rest = new CopyLine();
    cells.forEach(cell -> rest.add(cell == null ? null : encoding.escape(cell)));
    return rest.toBytes();
  }

  /** A line of a stage that marks ends in the bad column and the cause. The first mark stays. */
  private void refuse(List<@Nullable String> cells, int position, String cause) {
    String column = slots.get(position).column.name();
    if (!stage.marks) {
      throw Stage.badRow(shape.describeKey(key -> cells.get(slots.indexOf(key))), column, cause);
    }
    cells.set(position, null);
    int last = cells.size() - 1;
    if (cells.get(last) == null) {
      cells.set(last - 1, column);
      cells.set(last, cause);
    }
  }
}
