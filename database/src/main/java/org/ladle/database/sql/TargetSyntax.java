package org.ladle.database.sql;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.TableName;
import org.ladle.database.type.ColumnType;
import org.ladle.database.type.ColumnType.Family;

/** What it takes to write a database. */
public interface TargetSyntax extends Syntax, TimeSyntax {
  /** A regular expression for the start of a time in ISO text, up to its zone. */
  String ISO_TIME =
      "^[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]{1,6})?)?)?";

  // Queries.

  /** What ends a query to get at most so many rows. */
  String limit(long rows);

  /** What ends a subquery whose expressions must be worked out only once. */
  String fence();

  /** What follows an ORDER BY term for this direction, with NULL as the lowest value. */
  String direction(boolean ascending);

  /** The ORDER BY terms that order any rows by their content. */
  String byContent(List<? extends WorkColumn> columns, String alias);

  /**
   * A query for the first row of each group. It may have one more column than these.
   *
   * @param rows FROM, and whatever else comes before ORDER BY
   * @param order the ORDER BY terms within a group, over the columns of those rows
   */
  default String firstOfEach(String groups, String values, String rows, String order) {
    // One such query may read another's result.
    String place = "place_" + Integer.toHexString((values + rows).hashCode());
    return String.format(
        "SELECT * FROM (SELECT %s, row_number() OVER (PARTITION BY %s ORDER BY %s) AS %s%s) s WHERE %4$s = 1",
        values, groups, order, place, rows);
  }

  // Values.

  String text(String expression);

  /** Text that compares by code point. */
  String byCodePoint(String text);

  /** A column's value as rows are ranked by it. */
  default String rankable(WorkColumn column, String alias) {
    return column.type().family() == Family.TEXT ? byCodePoint(column.of(alias)) : column.of(alias);
  }

  /** Whether a column's values can be sorted and grouped, and not only told apart. */
  default boolean canSort(Column column) {
    return true;
  }

  /** Whether an empty text stays one, and does not become NULL. */
  default boolean keepsEmptyText() {
    return true;
  }

  /** A text that no row is likely to have. */
  String randomText();

  default boolean hasSequences() {
    return true;
  }

  /** A sequence is named as SQL would name it. */
  String nextValue(String sequence);

  /**
   * A value for a row to hold for a moment, which no other row has; nothing for a type without
   * such.
   *
   * @param value the row's own
   * @param highest the highest that any row has or gets
   * @param number tells the row from the others, from 1
   */
  Optional<String> spare(Column column, String value, String highest, String number);

  /** A value in a form of which a {@link #fingerprint} loses nothing. */
  default String lossless(ColumnType type, String value) {
    return value;
  }

  /** Whether a column of times holds every value that its type's digits allow. */
  default boolean holdsEveryStep(Column column) {
    return true;
  }

  /** One text that can be indexed, and differs wherever one of some values does. */
  String fingerprint(List<String> values);

  /** One short text for a row's values, which differs wherever {@link #differ} says so. */
  String digest(List<? extends WorkColumn> columns, Function<WorkColumn, String> value);

  /** The bytes that a value takes in an index. */
  String indexBytes(String value);

  int mostIndexBytes();

  /** What stands for "nothing" in a column that forbids NULL. */
  default Optional<String> neutral(Column column) {
    return column.type().neutral().map(text -> literal(column.type(), text));
  }

  /** A NULL that is compared as a column's values are. */
  default String nullLike(Column column) {
    return cast(column.type(), "NULL");
  }

  /** The time at which the statement runs. */
  String clock();

  /** An expression that lists values under their names, such as {@code id=7}. */
  default <T> String named(
      Collection<T> items, Function<T, String> name, Function<T, String> value) {
    return "concat_ws(', ', "
        + Sql.list(
            items,
            item ->
                "concat("
                    + literal(name.apply(item) + "=")
                    + ", coalesce("
                    + text(value.apply(item))
                    + ", 'NULL'))")
        + ")";
  }

  /** The same for the row {@code s} of a temporary table. */
  default String named(List<? extends WorkColumn> columns) {
    return named(columns, WorkColumn::label, column -> column.of("s"));
  }

  // Conditions.

  /** Whether two rows differ in these columns by so much as a bit: 1.0 is not 1.00, NaN is NaN. */
  <C extends WorkColumn> String differ(
      List<C> columns, Function<C, String> left, Function<C, String> right);

  /** The same for two rows of temporary tables. */
  default String differ(List<? extends WorkColumn> columns, String leftAlias, String rightAlias) {
    return differ(columns, column -> column.of(leftAlias), column -> column.of(rightAlias));
  }

  /** Whether two values of a type other than free text can be equal, and yet {@link #differ}. */
  default boolean hasEqualForms(ColumnType type) {
    return false;
  }

  /** {@link #equalOrBothNull} for keys that are to be compared in this type. */
  default String sameKey(ColumnType type, String left, String right) {
    return equalOrBothNull(left, right);
  }

  // Statements.

  /**
   * An INSERT of these expressions, also into a column that numbers itself; FROM and WHERE may
   * follow.
   */
  String insert(TableName table, Map<Column, String> values);

  /** An UPDATE of the table's rows {@code t} from those rows {@code s} that they join. */
  String update(TableName table, Map<Column, String> values, String source, String condition);

  /** An UPDATE of the table's rows of this alias that meet a condition. */
  default String updateWhere(
      TableName table, String alias, Map<Column, String> values, String condition) {
    return String.format(
        "UPDATE %s %s SET %s WHERE %s", table.sql(), alias, Sql.assignments(values, ""), condition);
  }

  /** A DELETE of the table's rows of this alias, which may join other tables. */
  String delete(TableName table, String alias, Optional<String> using, String condition);

  // Definitions.

  /** Whether a table or column can have this name. */
  boolean isUsableName(String name);

  /** Whether columns whose names differ only in letter case are one. */
  boolean foldsColumnNames();

  /** Creates a table whose writes can be undone. */
  String createTable(TableName table, String columns);

  /** Whether a new table gets its keys at once, and not after its first rows. */
  default boolean createsWithKeys() {
    return false;
  }

  /** Takes the column's name and definition. */
  default String addColumn(TableName table, String column) {
    return "ALTER TABLE " + table.sql() + " ADD COLUMN " + column;
  }

  /** What ends the definition of a column that takes NULL. */
  default String nullable() {
    return " NULL";
  }

  /** A query that fails unless there is such a sequence, and does not move it. */
  String findSequence(String sequence);

  /** Creates one that may not be there. */
  String createSequence(String sequence);

  /** The name of a type of numbers or truth values, for Ladle's own tables. */
  default String type(ColumnType type) {
    return type.sql();
  }

  /** Whether an index spares a load the scan of its target. */
  default boolean needsIndexes() {
    return true;
  }

  String addIndex(TableName table, List<String> columns);

  /** Whether an existing table can get and lose foreign keys. */
  default boolean altersForeignKeys() {
    return true;
  }

  /** Whether a foreign key's columns must have the types of those that it points at. */
  default boolean matchesReferencedTypes() {
    return true;
  }

  /** What ends the definition of a foreign key whose checks a transaction may put off. */
  default String deferrable() {
    return "";
  }

  /** Gives a table's column the type of this one. */
  String changeType(TableName table, Column column);

  /** The type of a column that numbers itself. */
  String identityType();

  /** The type for a name that is part of a key. */
  String nameType();

  /** The type for any text. */
  String textType();

  /** The same for one that may be very long, and is never compared. */
  default String longTextType() {
    return textType();
  }

  /** The type for what {@link #clock} gives. */
  String clockType();
}
