package org.ladle.core.step;

/** One line of an impact analysis: a table, or one of its columns, that a step touches. */
public final class Impact {
  /** What the step does there. */
  public enum Access {
    READ,
    WRITE,
    UPDATE,
    DELETE
  }

  private final Access access;
  private final String connection;
  private final String table;
  private final String column;
  private final String field;

  /** Column and field are empty where the whole table is meant. */
  public Impact(Access access, String connection, String table, String column, String field) {
    this.access = access;
    this.connection = connection;
    this.table = table;
    this.column = column;
    this.field = field;
  }

  public Access access() {
    return access;
  }

  public String connection() {
    return connection;
  }

  public String table() {
    return table;
  }

  public String column() {
    return column;
  }

  /** The field whose values go into the column, or come from it. */
  public String field() {
    return field;
  }
}
