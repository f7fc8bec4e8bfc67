package org.ladle.database.standard;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ladle.database.dialect.LotWriter;
import org.ladle.database.dialect.StagingLayout;
import org.ladle.database.dialect.StagingWriter;
import org.ladle.database.schema.Column;
import org.ladle.database.session.Failure;
import org.ladle.database.session.Session;
import org.ladle.database.sql.WorkColumn;
import org.ladle.database.type.ColumnType;
import org.ladle.database.type.CopyLine;

/**
 * Fills a staging table many rows at a time. A refused lot is halved until its bad rows are alone.
 */
public abstract class SiftingWriter implements StagingWriter {

  private static final Failure[] BAD_VALUE = {Failure.BAD_VALUE, Failure.CONSTRAINT};

  protected final Session session;
  protected final StagingLayout stage;

  /** One for each cell of a line. */
  protected final List<Column> cells;

  private final LotWriter lots =
      new LotWriter(lines -> sift(lines.stream().map(CopyLine::cells).collect(toList())));

  protected SiftingWriter(Session session, StagingLayout stage) {
    this.session = session;
    this.stage = stage;
    cells = new ArrayList<>(WorkColumn.staged(stage.columns));
    if (stage.marks) {
      cells.add(new Column("n", ColumnType.BIGINT, false).bare("n"));
      Stream.of("bad_column", "cause")
          .forEach(name -> cells.add(new Column(name, ColumnType.TEXT, false).bare(name)));
    }
  }

  /**
   * Adds rows that have a value for each of these columns. A bad one fails as {@link
   * Failure#BAD_VALUE}.
   */
  protected abstract void insert(List<Column> columns, List<List<@Nullable String>> values);

  @Override
  public final void accept(byte[] line) {
    lots.accept(line);
  }

  @Override
  public final void finish() {
    lots.finish();
  }

  private void sift(List<List<@Nullable String>> some) {
    if (!session.attempt(() -> insert(cells, some), BAD_VALUE).isPresent()) {
      return;
    }
    if (some.size() > 1) {
      sift(some.subList(0, some.size() / 2));
      sift(some.subList(some.size() / 2, some.size()));
    } else {
      insert(cells, Collections.singletonList(marked(some.get(0))));
    }
  }

  /** The row without the values that the server refuses, and marked for the first of them. */
  private List<@Nullable String> marked(List<@Nullable String> row) {
    List<@Nullable String> marked = new ArrayList<>(row);
    int size = stage.columns.size();
    // A primary key is tried first, and then stands beside each other value.
    int key = stage.primaryKey.map(stage.columns::indexOf).orElse(-1);
    for (int tried = 0; tried < size; tried++) {
      int i = (tried + Math.max(key, 0)) % size;
      if (refuses(
          key < 0 || key == i ? Collections.singletonList(i) : Arrays.asList(key, i), row)) {
        Column column = stage.columns.get(i).column;
        String cause = StandardSource.TEXT.get("value.refused", row.get(i), column.definition());
        stage.refuse(marked, i, cause);
      }
    }
    return marked;
  }

  private boolean refuses(List<Integer> places, List<@Nullable String> row) {
    List<Column> columns = new ArrayList<>();
    List<@Nullable String> values = new ArrayList<>();
    for (int place : places) {
      columns.add(cells.get(place));
      values.add(row.get(place));
    }
    session.savepoint();
    boolean refused =
        session
            .attempt(() -> insert(columns, Collections.singletonList(values)), BAD_VALUE)
            .isPresent();
    session.undoToSavepoint();
    return refused;
  }
}
