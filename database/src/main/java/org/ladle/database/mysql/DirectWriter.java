package org.ladle.database.mysql;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.ladle.database.dialect.BulkCopy;
import org.ladle.database.dialect.LotWriter;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.TableName;
import org.ladle.database.session.DatabaseException;
import org.ladle.database.session.Failure;
import org.ladle.database.session.Session;
import org.ladle.database.type.CopyLine;

/** Writes lines straight into a target. A refusal waits for the end, as that of a COPY does. */
final class DirectWriter implements BulkCopy.Sink {
  private final Session session;
  private final MySqlSyntax sql;
  private final LoadData loadData;
  private final String table;
  private final List<Column> columns;
  private final OverlappedLots lots;
  private @Nullable DatabaseException refusal;
  private long rows;

  DirectWriter(
      Session session, MySqlSyntax sql, LoadData loadData, TableName table, List<Column> columns) {
    this.session = session;
    this.sql = sql;
    this.loadData = loadData;
    this.table = table.sql();
    this.columns = columns;
    lots = new OverlappedLots(session, this::ready);
  }

  @Override
  public void write(byte[] line, int length) {
    lots.accept(length == line.length ? line : Arrays.copyOf(line, length));
  }

  @Override
  public long finish() {
    lots.finish();
    if (refusal != null) {
      throw refusal;
    }
    return rows;
  }

  private Runnable ready(List<byte[]> lines) {
    try {
      lines.forEach(this::refuseForbiddenNull);
    } catch (DatabaseException e) {
      return () -> refusal = e;
    }
    BooleanSupplier loads = loadData.ready(table, columns, lines);
    return () -> send(lines, loads);
  }

  private void send(List<byte[]> lines, BooleanSupplier loads) {
    if (refusal != null) {
      return;
    }
    try {
      if (!loads.getAsBoolean()) {
        LotWriter inserts =
            new LotWriter(
                some ->
                    InsertWriter.insert(
                        session,
                        sql,
                        table,
                        columns,
                        some.stream().map(CopyLine::cells).collect(toList())));
        lines.forEach(inserts);
        inserts.finish();
      }
      rows += lines.size();
    } catch (DatabaseException e) {
      if (!e.is(Failure.BAD_VALUE, Failure.CONSTRAINT)) {
        throw e;
      }
      refusal = e;
    }
  }

  /** AUTO_INCREMENT and TIMESTAMP would replace it without a warning. */
  private void refuseForbiddenNull(byte[] line) {
    int cell = 0;
    for (int i = 0; i < line.length; i++) {
      if (line[i] == '\t') {
        cell++;
      } else if (line[i] == '\\'
          && line[i + 1] == 'N'
          && (i == 0 || line[i - 1] == '\t')
          && columns.get(cell).isNotNull()) {
        String column = columns.get(cell).name();
        throw new DatabaseException(column, Failure.CONSTRAINT, new SQLException(column));
      }
    }
  }
}
