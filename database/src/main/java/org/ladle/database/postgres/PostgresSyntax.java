package org.ladle.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ladle.core.Messages;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.Quoting;
import org.ladle.database.schema.TableName;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.TargetSyntax;
import org.ladle.database.sql.WorkColumn;
import org.ladle.database.type.ColumnType;
import org.ladle.database.type.ColumnType.Family;

/** PostgreSQL's SQL. */
public final class PostgresSyntax implements TargetSyntax {
  public static final PostgresSyntax SQL = new PostgresSyntax();

  static final Messages TEXT = Messages.of(PostgresSyntax.class);

  private static final int NAME_BYTES = 63;

  private PostgresSyntax() {}

  /** An expression for a table's object id. */
  String regclass(TableName table) {
    return literal(table.sql()) + "::regclass";
  }

  @Override
  public boolean has(Habit habit) {
    return habit == Habit.LOWER_CASE_NAMES;
  }

  @Override
  public String name(String identifier) {
    return Quoting.STANDARD.name(identifier);
  }

  /** It reads the same under any standard_conforming_strings. */
  @Override
  public String literal(String text) {
    if (text.indexOf('\\') < 0) {
      return "'" + text.replace("'", "''") + "'";
    }
    // Older drivers lose track of an escape string at a doubled quote.
    return "E'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  @Override
  public String literal(ColumnType type, String text) {
    return cast(type, literal(text));
  }

  @Override
  public String cast(ColumnType type, String expression) {
    return "CAST(" + expression + " AS " + type.sql() + ")";
  }

  /** Unlike IS NOT DISTINCT FROM, a join can hash it. */
  @Override
  public String equalOrBothNull(String left, String right) {
    return "ARRAY[" + left + "] = ARRAY[" + right + "]";
  }

  @Override
  public String compareKey(List<Column> key, String operator, List<String> values) {
    return String.format(
        "(%s) %s (%s)",
        Sql.list(key, Column::sql),
        operator,
        IntStream.range(0, key.size())
            .mapToObj(i -> literal(key.get(i).type(), values.get(i)))
            .collect(joining(", ")));
  }

  @Override
  public String rowAfter(int skipped) {
    return " LIMIT 1 OFFSET " + skipped;
  }

  /** Only an extension's type or a collation of the column's own can. */
  @Override
  public boolean mayFoldCase(Column column) {
    ColumnType type = column.type();
    return type.family() == Family.TEXT
        && (!type.isBuiltIn() || !column.definition().equals(type.sql()));
  }

  @Override
  public String limit(long rows) {
    return " LIMIT " + rows;
  }

  @Override
  public String fence() {
    return " OFFSET 0";
  }

  @Override
  public String direction(boolean ascending) {
    return ascending ? " NULLS FIRST" : " DESC NULLS LAST";
  }

  @Override
  public String byContent(List<? extends WorkColumn> columns, String alias) {
    return byCodePoint("ROW(" + WorkColumn.list(columns, alias) + ")::text") + " DESC";
  }

  @Override
  public String text(String expression) {
    return expression + "::text";
  }

  @Override
  public String byCodePoint(String text) {
    // Without the cast, citext would ignore case under any collation.
    return "(CAST(" + text + " AS text) COLLATE \"C\")";
  }

  @Override
  public String fingerprint(List<String> values) {
    return byCodePoint("ROW(" + String.join(", ", values) + ")::text");
  }

  @Override
  public String digest(List<? extends WorkColumn> columns, Function<WorkColumn, String> value) {
    return "sha256(textsend(ROW("
        + Sql.list(columns, column -> cast(column.type(), value.apply(column)))
        + ")::text))";
  }

  @Override
  public String timeOf(String text) {
    return String.format(
        "CASE WHEN %1$s ~ '%2$s' THEN CAST(%1$s AS timestamptz) END", byCodePoint(text), ISO_TIME);
  }

  @Override
  public Optional<String> spare(Column column, String value, String highest, String number) {
    ColumnType type = column.type();
    if (type.family().isNumber()) {
      return Optional.of(highest + " + " + number);
    }
    if (type.family().isCalendar()) {
      return Optional.of(plus(highest, number, ChronoUnit.DAYS));
    }
    // A cast cuts text to its type's length.
    return type.family() == Family.TEXT
        ? Optional.of(cast(type, number + " || '_' || " + value))
        : Optional.of(cast(type, randomText())).filter(any -> type.is("uuid", "bytea"));
  }

  @Override
  public boolean isUsableName(String name) {
    return name.getBytes(UTF_8).length <= NAME_BYTES
        && !name.matches("tableoid|xmin|cmin|xmax|cmax|ctid");
  }

  @Override
  public boolean foldsColumnNames() {
    return false;
  }

  /** An index entry is compressed, as a stored value is. */
  @Override
  public String indexBytes(String value) {
    return "pg_column_size(" + value + ")";
  }

  @Override
  public int mostIndexBytes() {
    return 2692;
  }

  @Override
  public Optional<String> neutral(Column column) {
    return column.type().isEnum()
        ? Optional.of("enum_first(" + cast(column.type(), "NULL") + ")")
        : TargetSyntax.super.neutral(column);
  }

  @Override
  public String clock() {
    return "clock_timestamp()";
  }

  @Override
  public <C extends WorkColumn> String differ(
      List<C> columns, Function<C, String> left, Function<C, String> right) {
    return columns.isEmpty()
        ? "false"
        : "record_image_ne(" + row(columns, left) + ", " + row(columns, right) + ")";
  }

  @Override
  public boolean hasEqualForms(ColumnType type) {
    return type.family() == Family.FLOAT
        || (type.family() == Family.DECIMAL && !type.scale().isPresent())
        || (type.family() == Family.OTHER && !type.isEnum() && !type.is("uuid"))
        || (type.is("bpchar") && !type.length().isPresent());
  }

  private <C extends WorkColumn> String row(List<C> columns, Function<C, String> value) {
    return "ROW(" + Sql.list(columns, column -> cast(column.type(), value.apply(column))) + ")";
  }

  @Override
  public String insert(TableName table, Map<Column, String> values) {
    return String.format(
        "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s",
        table.sql(), Sql.list(values.keySet(), Column::sql), String.join(", ", values.values()));
  }

  @Override
  public String update(
      TableName table, Map<Column, String> values, String source, String condition) {
    return String.format(
        "UPDATE %s t SET %s FROM %s s WHERE %s",
        table.sql(), Sql.assignments(values, ""), source, condition);
  }

  @Override
  public String delete(TableName table, String alias, Optional<String> using, String condition) {
    return String.format(
        "DELETE FROM %s %s%s WHERE %s",
        table.sql(), alias, using.map(other -> " USING " + other).orElse(""), condition);
  }

  @Override
  public String sameKey(ColumnType type, String left, String right) {
    return equalOrBothNull(cast(type, left), cast(type, right));
  }

  @Override
  public String createTable(TableName table, String columns) {
    return "CREATE TABLE " + table.sql() + " (" + columns + ")";
  }

  @Override
  public String addIndex(TableName table, List<String> columns) {
    return "CREATE INDEX ON " + table.sql() + " (" + Sql.list(columns, this::name) + ")";
  }

  @Override
  public String changeType(TableName table, Column column) {
    return String.format(
        "ALTER TABLE %s ALTER %s TYPE %s USING %s",
        table.sql(), column.sql(), column.definition(), cast(column.type(), column.sql()));
  }

  @Override
  public String identityType() {
    return "bigint GENERATED BY DEFAULT AS IDENTITY";
  }

  @Override
  public String nameType() {
    return "text";
  }

  @Override
  public String textType() {
    return "text";
  }

  @Override
  public String clockType() {
    return "timestamptz";
  }

  @Override
  public String firstOfEach(String groups, String values, String rows, String order) {
    return "SELECT DISTINCT ON ("
        + groups
        + ") "
        + values
        + rows
        + " ORDER BY "
        + groups
        + ", "
        + order;
  }

  @Override
  public boolean knowsZones() {
    return true;
  }

  @Override
  public String now(ColumnType type) {
    return "statement_timestamp()";
  }

  @Override
  public String plus(String time, String amount, ChronoUnit unit) {
    return String.format(
        "(%s + (%s) * interval '1 %s')",
        time, amount, unit == ChronoUnit.MICROS ? "microseconds" : unit.name());
  }

  @Override
  public String timeOfNumber(String number) {
    return NumberTimes.time(number);
  }

  @Override
  public String numberOfTime(String time, String like) {
    return NumberTimes.number(time, like);
  }

  @Override
  public String endOfTime(ColumnType type) {
    return literal(type, "infinity");
  }

  @Override
  public String startOfTimeText() {
    return "-infinity";
  }

  @Override
  public String isRoundTime(String time) {
    return String.format(
        "(NOT isfinite(%1$s) OR to_char(%1$s + interval '2 days', 'MMDD') <= '0104')", time);
  }

  @Override
  public String versionHash(Column key, Column start) {
    return String.format(
        "hashtextextended(%s::text || ' ' || extract(epoch FROM %s), 0)", key.sql(), start.sql());
  }

  @Override
  public String randomText() {
    return "md5(random()::text)";
  }

  @Override
  public String nextValue(String sequence) {
    return "nextval(" + literal(sequence) + ")";
  }

  @Override
  public String findSequence(String sequence) {
    return "SELECT " + literal(sequence) + "::regclass";
  }

  /** The server itself splits and quotes the name that the user gave. */
  @Override
  public String createSequence(String sequence) {
    return "DO "
        + literal(
            "BEGIN EXECUTE 'CREATE SEQUENCE IF NOT EXISTS ' || (SELECT string_agg(quote_ident(part), '.') FROM unnest(parse_ident("
                + literal(sequence)
                + ")) part); END");
  }

  @Override
  public boolean matchesReferencedTypes() {
    return false;
  }

  @Override
  public String deferrable() {
    return " DEFERRABLE";
  }
}
