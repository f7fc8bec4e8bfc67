package org.ladle.database.dialect;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.database.sql.WorkColumn;

/** A staging table, as whoever fills it must know it. */
public final class StagingLayout {
  /** Makes the failure for a bad row, of its cells, the column's name and the cause. */
  public interface BadRow {
    LadleException of(List<@Nullable String> cells, String column, String cause);
  }

  public final String table;

  /** The columns that the lines fill. */
  public final List<WorkColumn> columns;

  /** Those that tell which row it is. A bad row keeps them, unless one of them is what is bad. */
  public final List<WorkColumn> identifying;

  /** The one of them that is the table's primary key, if it has one. */
  public final Optional<WorkColumn> primaryKey;

  /**
   * Whether bad rows are marked, rather than failing the run. Lines then end in {@code n}, {@code
   * bad_column} and {@code cause}.
   */
  public final boolean marks;

  public final BadRow badRow;

  public StagingLayout(
      String table,
      List<? extends WorkColumn> columns,
      List<? extends WorkColumn> identifying,
      Optional<? extends WorkColumn> primaryKey,
      boolean marks,
      BadRow badRow) {
    this.table = table;
    this.columns = Collections.unmodifiableList(columns);
    this.identifying = Collections.unmodifiableList(identifying);
    this.primaryKey = Optional.ofNullable(primaryKey.orElse(null));
    this.marks = marks;
    this.badRow = badRow;
  }

  /** The names for all cells of a line. */
  public String cells() {
    return WorkColumn.names(columns) + (marks ? ", n, bad_column, cause" : "");
  }

  /** Takes a bad value out of a line's cells and marks the row, or fails. The first mark stays. */
  public void refuse(List<@Nullable String> cells, int position, String cause) {
    String column = columns.get(position).column.name();
    if (!marks) {
      throw badRow.of(cells, column, cause);
    }
    cells.set(position, null);
    int last = cells.size() - 1;
    if (cells.get(last) == null) {
      cells.set(last - 1, column);
      cells.set(last, cause);
    }
  }
}
