package org.ladle.incremental;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.ladle.database.Column;
import org.ladle.database.Index;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.incremental.Choices.Detect;

/** The statements that create a target, or give it what it lacks. */
final class TargetDdl {
  private final Plan plan;
  private final Target target;
  private final String table;

  TargetDdl(Plan plan, Target target) {
    this.plan = plan;
    this.target = target;
    this.table = target.name.sql();
  }

  /** Creates the table without its indexes, or adds the missing columns. */
  List<String> columns() {
    List<String> statements = new ArrayList<>();
    List<Column> columns = new ArrayList<>(target.added);
    if (plan.managed.surrogate.filter(columns::contains).isPresent()) {
      plan.managed.sequence.ifPresent(
          name -> statements.add("DO " + Sql.literal(sequenceBlock(name))));
    }
    columns.sort(Comparator.comparingInt(this::place));
    if (target.table.isPresent()) {
      columns.forEach(
          column -> statements.add("ALTER TABLE " + table + " ADD COLUMN " + definition(column)));
    } else {
      statements.add(
          columns.stream()
              .map(this::definition)
              .collect(
                  joining(
                      ",\n  ",
                      "CREATE TABLE " + table + " (\n  ",
                      isMySql() ? "\n) ENGINE = InnoDB" : "\n)")));
    }
    return statements;
  }

  List<String> indexesOfNewTable() {
    List<String> statements = new ArrayList<>();
    if (target.table.isPresent()) {
      return statements;
    }
    plan.managed.surrogate.ifPresent(
        column ->
            statements.add("ALTER TABLE " + table + " ADD PRIMARY KEY (" + column.sql() + ")"));
    List<String> key = new ArrayList<>(plan.shape.keyColumns());
    if (!key.isEmpty()) {
      plan.managed.versions.ifPresent(versions -> key.add(versions.from.name()));
      // A primary key would refuse the NULLs that such a source may bring.
      boolean primary =
          !plan.managed.surrogate.isPresent()
              && plan.shape.businessKeys().stream().allMatch(this::isNeverNull);
      statements.add(
          "ALTER TABLE "
              + table
              + " ADD "
              + (primary ? "PRIMARY KEY" : "UNIQUE")
              + " ("
              + Sql.list(key, target.name::quote)
              + ")");
    }
    timestampIndex().ifPresent(statements::add);
    return statements;
  }

  /** The index on the key, if an existing table lacks one. */
  Optional<String> keyIndex() {
    List<String> business =
        plan.shape.businessKeys().stream().map(slot -> slot.column.name()).collect(toList());
    return target
        .table
        .filter(existing -> !business.isEmpty() && !isIndexed(existing, business))
        .map(any -> index(plan.shape.keyColumns()));
  }

  /** The index that finds the target's highest timestamp, if the table lacks one. */
  Optional<String> timestampIndex() {
    Optional<Slot> slot =
        plan.watermarkSlot().isPresent()
            ? plan.watermarkSlot()
            : plan.shape.timestamp.filter(s -> s.isLoaded() && !target.table.isPresent());
    if (!slot.isPresent() || plan.detect == Detect.COMPARE) {
      return Optional.empty();
    }
    List<String> columns = new ArrayList<>(Collections.singletonList(slot.get().column.name()));
    if (target.table.filter(existing -> isIndexed(existing, columns)).isPresent()) {
      return Optional.empty();
    }
    plan.shape.sourceId().ifPresent(id -> columns.add(0, id.column.name()));
    return Optional.of(index(columns));
  }

  private boolean isIndexed(Table existing, List<String> columns) {
    Optional<String> sourceId = plan.shape.sourceId().map(slot -> slot.column.name());
    return existing.isIndexedOn(columns)
        || existing.indexes().stream()
            .map(Index::columns)
            .anyMatch(
                c ->
                    c.size() > 1
                        && sourceId.equals(Optional.of(c.get(0)))
                        && columns.contains(c.get(1)));
  }

  private String index(List<String> columns) {
    return (isMySql() ? "ALTER TABLE " + table + " ADD INDEX (" : "CREATE INDEX ON " + table + " (")
        + Sql.list(columns, target.name::quote)
        + ")";
  }

  private boolean isNeverNull(Slot key) {
    return key.isLookedUp()
        || plan.incoming
            .table
            .flatMap(t -> t.column(key.label()))
            .filter(Column::isNotNull)
            .isPresent();
  }

  /** The surrogate key comes first, then the fields, then Ladle's other columns. */
  private int place(Column column) {
    if (plan.managed.surrogate.equals(Optional.of(column))) {
      return 0;
    }
    return plan.shape.filling(column.name()).isPresent() ? 1 : 2;
  }

  private String definition(Column column) {
    boolean identity = place(column) == 0 && !plan.managed.sequence.isPresent();
    String type =
        identity
            ? Statements.of(column.type().dialect()).identity()
            : column.definition() + (column.isNotNull() ? " NOT NULL" : "");
    return column.sql() + " " + type;
  }

  private boolean isMySql() {
    return plan.shape.loaded().stream().anyMatch(slot -> slot.column.type().dialect().isMySql());
  }

  /** The server itself splits and quotes the name that the user gave. */
  private static String sequenceBlock(String name) {
    return "BEGIN EXECUTE 'CREATE SEQUENCE IF NOT EXISTS ' || (SELECT string_agg(quote_ident(part), '.') FROM unnest(parse_ident("
        + Sql.literal(name)
        + ")) part); END";
  }
}
