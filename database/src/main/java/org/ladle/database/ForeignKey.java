package org.ladle.database;

import java.util.List;

/** Columns of one table that point at columns of another, or of the same. */
public final class ForeignKey {
  private final TableName from;
  private final List<String> columns;
  private final TableName to;
  private final List<String> referenced;

  public ForeignKey(TableName from, List<String> columns, TableName to, List<String> referenced) {
    this.from = from;
    this.columns = columns;
    this.to = to;
    this.referenced = referenced;
  }

  public TableName from() {
    return from;
  }

  public List<String> columns() {
    return columns;
  }

  public TableName to() {
    return to;
  }

  public List<String> referenced() {
    return referenced;
  }

  public boolean isSelfReference() {
    return from.equals(to);
  }

  /** The condition under which the row {@code child} points at the row {@code parent}. */
  public String joins(String child, String parent) {
    return "("
        + Sql.list(columns, column -> child + "." + from.quote(column))
        + ") = ("
        + Sql.list(referenced, column -> parent + "." + from.quote(column))
        + ")";
  }

  @Override
  public String toString() {
    return from + " (" + String.join(", ", columns) + ")";
  }
}
