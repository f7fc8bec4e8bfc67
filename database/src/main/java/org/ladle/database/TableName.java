package org.ladle.database;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's schema and name, spelt as in the catalog. */
public final class TableName {
  private final String schema;
  private final String name;

  public TableName(String schema, String name) {
    this.schema = schema;
    this.name = name;
  }

  public String schema() {
    return schema;
  }

  public String name() {
    return name;
  }

  public String sql() {
    return Sql.name(schema) + "." + Sql.name(name);
  }

  /** An expression for its object id. */
  public String regclass() {
    return Sql.literal(sql()) + "::regclass";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableName
        && schema.equals(((TableName) other).schema)
        && name.equals(((TableName) other).name);
  }

  @Override
  public int hashCode() {
    return Objects.hash(schema, name);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
