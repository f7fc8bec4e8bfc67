package org.ladle.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.ladle.database.postgres.PostgresSyntax.TEXT;

import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ladle.database.dialect.StagingLayout;
import org.ladle.database.session.Session;
import org.ladle.database.sql.WorkColumn;
import org.ladle.database.type.CopyLine;
import org.ladle.database.type.TextChecks;

/**
 * Takes out of a stage's lines what the target's encoding lacks. The server cannot try such values
 * one by one, since it refuses them even as text.
 */
final class Unstorables {
  private static final String CAUSE = "value.encoding";

  private final StagingLayout stage;
  private final List<WorkColumn> columns;
  private final Encoding encoding;

  private Unstorables(StagingLayout stage, Encoding encoding) {

    this.stage = stage;
    this.columns = stage.columns;
    this.encoding = encoding;
  }

  /** Marks the lines that hold such a value, or fails naming the first. */
  static void remove(Session session, StagingLayout stage, List<byte[]> lines) {
    Stream<String> marks =
        Stream.concat(
            Stream.of(TEXT.get(CAUSE, "", "")),
            stage.columns.stream().map(each -> each.column.name()));
    Encoding encoding =
        new Encoding(
            session, Stream.concat(marks, lines.stream().map(line -> new String(line, UTF_8))));
    if (!encoding.hasAll()) {
      lines.replaceAll(new Unstorables(stage, encoding)::without);
    }
  }

  private byte[] without(byte[] line) {
    List<@Nullable String> cells = CopyLine.cells(line);
    for (int i = 0; i < columns.size(); i++) {
      OptionalInt point = encoding.firstLacking(Objects.toString(cells.get(i), ""));
      if (point.isPresent()) {
        stage.refuse(cells, i, TEXT.get(CAUSE, TextChecks.code(point.getAsInt()), encoding.name));
      }
    }
    CopyLine rest = new CopyLine();
    cells.forEach(cell -> rest.add(cell == null ? null : encoding.escape(cell)));
    return rest.toBytes();
  }
}
