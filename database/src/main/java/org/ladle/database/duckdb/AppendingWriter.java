package org.ladle.database.duckdb;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ladle.database.dialect.LotWriter;
import org.ladle.database.dialect.StagingLayout;
import org.ladle.database.dialect.StagingWriter;
import org.ladle.database.dialect.TemporaryTables;
import org.ladle.database.schema.Column;
import org.ladle.database.session.Session;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.WorkColumn;
import org.ladle.database.type.ColumnType.Family;
import org.ladle.database.type.CopyLine;

/**
 * Fills a staging table. A failed cast would spoil the transaction, so each lot of rows arrives as
 * text, and is searched for what does not fit before it is cast.
 */
final class AppendingWriter {
  private static final int LOT_BYTES = 1 << 21;
  private static final String TEXTS = "ladle_texts";

  private final Session session;
  private final TemporaryTables tables;
  private final StagingLayout stage;

  AppendingWriter(Session session, TemporaryTables tables, StagingLayout stage) {
    this.session = session;
    this.tables = tables;
    this.stage = stage;
  }

  StagingWriter inLots() {
    return new LotWriter(LOT_BYTES, this::write);
  }

  private void write(List<byte[]> lines) {
    tables.create(
        TEXTS,
        (stage.cells() + ", place").replace(",", " varchar,") + " varchar",
        Collections.emptyList());
    append(lines);
    String firstBad =
        IntStream.range(0, stage.columns.size())
            .mapToObj(
                i ->
                    String.format(
                        " WHEN %s IS NOT NULL AND %s IS NULL THEN %s",
                        stage.columns.get(i).sql, cast(stage.columns.get(i)), i))
            .collect(joining("", "CASE", " END"));
    Map<Integer, Integer> bad = new TreeMap<>();
    session.query(
        "SELECT CAST(place AS integer), bad FROM (SELECT place, "
            + firstBad
            + " AS bad FROM "
            + TEXTS
            + ") WHERE bad IS NOT NULL",
        row -> bad.merge(row.getInt(1), row.getInt(2), Math::min));
    if (!bad.isEmpty()) {
      bad.forEach((place, position) -> refuse(lines, place, position));
      session.execute("DELETE FROM " + TEXTS);
      append(lines);
    }
    session.execute(
        String.format(
            "INSERT INTO %s (%s) SELECT %s%s FROM %s",
            stage.table,
            stage.cells(),
            Sql.list(stage.columns, AppendingWriter::cast),
            stage.marks ? ", n, bad_column, cause" : "",
            TEXTS));
  }

  /** Marks a row for one of its values, or fails. */
  private void refuse(List<byte[]> lines, int place, int position) {
    List<@Nullable String> row = CopyLine.cells(lines.get(place));
    Column column = stage.columns.get(position).column;
    String cause = DuckDbDialect.TEXT.get("value.refused", row.get(position), column.definition());
    stage.refuse(row, position, cause);
    CopyLine marked = new CopyLine();
    row.forEach(marked::add);
    lines.set(place, marked.toBytes());
  }

  private void append(List<byte[]> lines) {
    // A pool may wrap the connection and its results, but not the values.
    ClassLoader driver =
        session.read(
            "SELECT {'a': 1}",
            row ->
                row.next()
                    ? row.getObject(1).getClass().getClassLoader()
                    : getClass().getClassLoader());
    session
        .link()
        .run(
            () -> {
              try (Appender appender = new Appender(session.link().connection(), driver, TEXTS)) {
                for (int place = 0; place < lines.size(); place++) {
                  List<@Nullable String> row = CopyLine.cells(lines.get(place));
                  for (int i = 0; i < stage.columns.size(); i++) {
                    String text = row.get(i);
                    row.set(
                        i,
                        text == null
                            ? null
                            : DuckDbValues.of(stage.columns.get(i).type(), text, session.zone()));
                  }
                  row.add(Integer.toString(place));
                  appender.add(row);
                }
                appender.flush();
              }
            });
  }

  /** NULL for a text that does not fit. */
  private static String cast(WorkColumn each) {
    if (each.type().family() == Family.BINARY) {
      return "try(unhex(substr(" + each.sql + ", 3)))";
    }
    String cast =
        "TRY_CAST("
            + each.sql
            + " AS "
            + each.column.definition().replaceFirst(" COLLATE \\S+$", "")
            + ")";
    // The parts of a list or a struct would be rounded in silence.
    return each.type().isUnreadable()
        ? String.format("CASE WHEN CAST(%1$s AS varchar) = %2$s THEN %1$s END", cast, each.sql)
        : cast;
  }
}
