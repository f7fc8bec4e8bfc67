package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ladle.core.step.Connector;
import org.ladle.database.Catalog;
import org.ladle.database.Column;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.TableName;

/** The table to load, as it is and as the load will leave it. */
final class Target {
  final Connector connector;
  final TableName name;

  /** The table as it stands; nothing where the load is to create it. */
  final Optional<Table> table;

  /** The columns that the load is to create. */
  final List<Column> added;

  final Optional<String> filter;
  final ZoneId zone;

  Target(
      Connector connector,
      TableName name,
      Optional<Table> table,
      List<Column> added,
      Optional<String> filter,
      ZoneId zone) {
    this.connector = connector;
    this.name = name;
    this.table = table;
    this.added = Collections.unmodifiableList(new ArrayList<>(added));
    this.filter = filter;
    this.zone = zone;
  }

  /** The same target as another run may have left it in the meantime. */
  Target refreshed(Catalog catalog) {
    if (added.isEmpty() || !catalog.exists(name)) {
      return this;
    }
    Table now = catalog.table(name);
    List<Column> missing =
        added.stream().filter(c -> !now.columnNames().contains(c.name())).collect(toList());
    return new Target(connector, name, Optional.of(now), missing, filter, zone);
  }

  /** The table to read from, under its own name. What is yet to be created reads as NULL. */
  String relation() {
    return relation(name.sql());
  }

  /** The same for a subquery with the table's columns. */
  String relation(String rows) {
    String alias = name.quote(name.name());
    if (added.isEmpty()) {
      return rows.equals(name.sql()) ? rows : rows + " " + alias;
    }
    String nulls = Sql.list(added, column -> column.type().cast("NULL") + " AS " + column.sql());
    String all = table.isPresent() ? "r.*, " + nulls + " FROM " + rows + " r" : nulls + " LIMIT 0";
    return "(SELECT " + all + ") " + alias;
  }
}
