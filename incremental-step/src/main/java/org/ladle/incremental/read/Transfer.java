package org.ladle.incremental.read;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.ladle.core.LadleException;
import org.ladle.database.dialect.BulkCopy;
import org.ladle.database.dialect.DirectInsert;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.Table;
import org.ladle.database.schema.TableName;
import org.ladle.database.session.DatabaseException;
import org.ladle.database.session.Failure;
import org.ladle.database.sql.Sql;
import org.ladle.database.type.ColumnType;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.stage.LineConverter;
import org.ladle.incremental.stage.Progress;
import org.ladle.incremental.stage.Rejects;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.stage.Workspace;

/** Moves rows from the source's snapshot into a staging table, or straight into the target. */
public final class Transfer {
  /** What the target says to a value or a row that it does not take. */
  private static final Failure[] REFUSALS = {
    Failure.BAD_VALUE, Failure.CONSTRAINT, Failure.NOT_SUPPORTED, Failure.SYNTAX, Failure.TOO_LARGE
  };

  private static final int MANY_ROWS = 100_000;

  private final TablePlan plan;
  private final Workspace work;
  private final SourceReader reader;
  private final List<MappedColumn> columns;
  private final String rows;
  private long read;

  /** Takes FROM and WHERE for the rows to copy. */
  Transfer(TablePlan plan, Workspace work, SourceReader reader, String rows) {
    this.plan = plan;
    this.work = work;
    this.reader = reader;
    this.columns = plan.mapping.read();
    this.rows = rows;
  }

  public long rowsRead() {
    return read;
  }

  /** Whether it is known to have very many rows. A query is not asked, since it would run twice. */
  public boolean isLarge() {
    return reader.source.incoming.table.filter(Table::isTable).isPresent()
        && reader.hasMoreThan(MANY_ROWS, rows);
  }

  StagingTable stage(Rejects rejects) {
    StagingTable stage = StagingTable.ofOneRead(work, plan);
    if (isBinaryInto(stage) && attempt(() -> into(stage))) {
      stage.filled(read);
    } else {
      stage.fill(rejects.kept(), lines -> read(false, rejects.keeping(lines)));
    }
    return stage;
  }

  /** Only lines of text can be kept for the error hop, or searched for a value that is refused. */
  boolean isBinaryInto(StagingTable stage) {
    return !stage.marks && isBinary();
  }

  /** Copies the rows in that form, and gives their number. */
  long into(StagingTable stage) {
    return into(stage.table, mapped -> mapped.sql);
  }

  /**
   * Runs work that copies the rows {@link #into} a table. If the target refuses one, it is undone,
   * and this is false.
   */
  public boolean attempt(Runnable copying) {
    return !work.db.attempt(copying, REFUSALS).isPresent();
  }

  /** Copies the rows in bulk, and gives the number that the table has taken. */
  public long into(TableName target) {
    Optional<DirectInsert> insert = work.db.target().directInsert();
    return insert.isPresent()
        ? into(
            insert
                .get()
                .into(target, columns.stream().map(mapped -> mapped.column).collect(toList())),
            false)
        : into(target.sql(), mapped -> mapped.column.sql());
  }

  private long into(String table, Function<MappedColumn, String> column) {
    String names = table + " (" + Sql.list(columns, column) + ")";
    boolean binary = isBinary();
    BulkCopy bulk = work.db.bulkCopy().get();
    return into(binary ? bulk.binary(names) : bulk.lines(names), binary);
  }

  private long into(BulkCopy.Sink copy, boolean binary) {
    try {
      read(
          binary,
          binary
              ? copy::write
              : new LineConverter(plan.mapping, columns, false, 0, copy::write)::addLine);
    } catch (DatabaseException ofTheSource) {
      if (ofTheSource.isPassing()) {
        throw ofTheSource;
      }
      // The target has refused nothing, so no other way would fare better.
      throw new LadleException(ofTheSource);
    }
    return copy.finish();
  }

  /** Whether the rows can go in a form that neither side has to print or parse. */
  private boolean isBinary() {
    List<ColumnType> types = columns.stream().map(MappedColumn::type).collect(toList());
    return columns.stream()
            .allMatch(
                mapped ->
                    !mapped.conversion.isPresent()
                        && mapped.type().sql().equals(mapped.field.get().type().sql()))
        && reader
            .db
            .bulkCopy()
            .flatMap(from -> work.db.bulkCopy().filter(to -> from.sharesBinaryForm(to, types)))
            .isPresent();
  }

  private void read(boolean binary, Consumer<byte[]> out) {
    List<Column> fields = reader.source.fields(columns);
    Progress progress = new Progress(reader.context);
    Consumer<byte[]> each = out.andThen(row -> progress.advance());
    read =
        binary
            ? reader
                .db
                .bulkCopy()
                .get()
                .readBinary(reader.source.sql.select(fields, Column::sql) + rows, each)
            : reader.copy(fields, rows, each);
  }
}
