package org.ladle.database;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's schema and name, spelt as in the catalog. */
public final class TableName {
  private final Dialect dialect;
  private final String schema;
  private final String name;

  /** A table in PostgreSQL. */
  public TableName(String schema, String name) {
    this(Dialect.postgres(), schema, name);
  }

  /** The schema is empty where the database has none. */
  public TableName(Dialect dialect, String schema, String name) {
    this.dialect = dialect;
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
    return (schema.isEmpty() ? "" : quote(schema) + ".") + quote(name);
  }

  /** A name, such as one of its columns', quoted for its database. */
  public String quote(String identifier) {
    return dialect.name(identifier);
  }

  /** Another table of the same schema. */
  public TableName sibling(String other) {
    return new TableName(dialect, schema, other);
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
    return schema.isEmpty() ? name : schema + "." + name;
  }
}
