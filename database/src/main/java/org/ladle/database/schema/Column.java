package org.ladle.database.schema;

import org.ladle.database.type.ColumnType;
import org.ladle.database.type.Exactness;

/** A column of a table or of a query's result. */
public final class Column {
  /** Where its value comes from when an INSERT leaves it out. */
  public enum Default {
    NONE,
    /** A default expression, or an identity that may be overwritten. */
    VALUE,
    /** GENERATED ALWAYS AS IDENTITY: an INSERT may override it, an UPDATE may not. */
    IDENTITY,
    /** Computed from other columns, and never written. */
    GENERATED
  }

  private static final String COLLATE = " COLLATE ";

  private final String name;
  private final ColumnType type;
  private final boolean notNull;
  private final Default origin;
  private final String definition;
  private final Quoting quoting;

  /** One that is in no database yet, such as a stream's field. */
  public Column(String name, ColumnType type, boolean notNull) {
    this(Quoting.STANDARD, name, type, notNull, Default.NONE, type.sql());
  }

  public Column(
      Quoting quoting,
      String name,
      ColumnType type,
      boolean notNull,
      Default origin,
      String definition) {
    this.quoting = quoting;
    this.name = name;
    this.type = type;
    this.notNull = notNull;
    this.origin = origin;
    this.definition = definition;
  }

  public String name() {
    return name;
  }

  /** A column that holds the same values, and NULL, under another name. */
  public Column named(String other) {
    return new Column(quoting, other, type, false, Default.NONE, definition);
  }

  /** The same as {@link #named} for a name that stands without quotes. */
  public Column bare(String other) {
    return new Column(Quoting.NONE, other, type, false, Default.NONE, definition);
  }

  public Quoting quoting() {
    return quoting;
  }

  /** The same column under an alias. */
  public Column renamed(String alias) {
    return new Column(quoting, alias, type, notNull, origin, definition);
  }

  /** The same column, whose type treats finer values in this way. */
  public Column taking(Exactness exactness) {
    return new Column(quoting, name, type.taking(exactness), notNull, origin, definition);
  }

  /** The same column with the type of another. It keeps its collation. */
  public Column retyped(Column other) {
    int own = definition.indexOf(COLLATE);
    return new Column(
        quoting,
        name,
        other.type,
        notNull,
        origin,
        other.definition.replaceFirst(COLLATE + ".*", "")
            + (own < 0 ? "" : definition.substring(own)));
  }

  /** The quoted name. */
  public String sql() {
    return quoting.name(name);
  }

  public ColumnType type() {
    return type;
  }

  /** Whether the column or its domain forbids NULL. */
  public boolean isNotNull() {
    return notNull;
  }

  public Default origin() {
    return origin;
  }

  /**
   * Type and collation in its own database, for a column that is to hold and compare values as this
   * one does.
   */
  public String definition() {
    return definition;
  }

  /** Whether it forgets spaces at the end. Outside PostgreSQL, its type does not tell. */
  public boolean isPadded() {
    return definition.matches("(?is)n?char(acter)?\\(.*");
  }

  @Override
  public String toString() {
    return name + " " + type;
  }
}
