package org.ladle.incremental.write;

import static java.util.stream.Collectors.joining;
import static org.ladle.incremental.settings.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.ladle.database.dialect.Catalog;
import org.ladle.database.schema.Check;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.ForeignKey;
import org.ladle.database.schema.Index;
import org.ladle.database.schema.Table;
import org.ladle.database.schema.TableName;
import org.ladle.database.session.DatabaseException;
import org.ladle.database.session.Failure;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.TargetSyntax;
import org.ladle.database.sql.WorkColumn;
import org.ladle.incremental.plan.ColumnMapping;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.warehouse.TargetTable;
import org.ladle.incremental.write.merge.Delta;

/**
 * Finds the changes that break the target's constraints. A violation tells neither all rows nor
 * their keys, so this runs after one, and clean loads pay nothing for it.
 */
final class ConstraintCheck {

  private static final String WRITTEN = " FROM " + Delta.TABLE + " s WHERE s.op <> 'delete' AND ";

  private final TablePlan plan;
  private final Workspace work;
  private final TargetTable target;
  private final StagingTable stage;
  private final Delta delta;
  private final ColumnMapping mapping;
  private final TargetSyntax sql;

  private long refused;

  ConstraintCheck(
      TablePlan plan, Workspace work, TargetTable target, StagingTable stage, Delta delta) {
    this.plan = plan;
    this.work = work;
    this.target = target;
    this.stage = stage;
    this.delta = delta;
    this.mapping = plan.mapping;
    this.sql = work.sql;
  }

  /** Marks the offenders, or fails naming one; tells whether there were any. */
  boolean refuseOffenders() {
    Catalog catalog = work.db.catalog();
    TableName name = target.name;
    if (!catalog.exists(name)) {
      return false;
    }
    Table table = catalog.table(name);
    for (Column column : table.columns()) {
      mapping
          .filling(column.name())
          .filter(any -> column.isNotNull())
          .ifPresent(
              mapped ->
                  refuse(
                      mapped.of("s") + " IS NULL", column.name(), TEXT.get("violation.not_null")));
    }
    catalog
        .checks(name)
        .forEach(
            check -> mapping.filling(check.columns()).ifPresent(columns -> check(check, columns)));
    work.foreignKeys(name).stream()
        .filter(key -> key.from().equals(name))
        .forEach(
            key -> mapping.filling(key.columns()).ifPresent(columns -> foreignKey(key, columns)));
    // Only rows that are sound otherwise can take a unique value from another.
    if (refused == 0 && !plan.managed.versions.isPresent()) {
      table.indexes().stream()
          .filter(index -> index.isUnique() && !index.columns().containsAll(mapping.keyColumns()))
          .forEach(
              index ->
                  mapping.filling(index.columns()).ifPresent(columns -> unique(index, columns)));
    }
    return refused > 0;
  }

  /** The same for a NULL that the server would replace by a number or the time. */
  boolean refuseReplacedNulls() {
    target
        .replacingNulls()
        .forEach(
            mapped ->
                refuse(
                    mapped.of("s") + " IS NULL",
                    mapped.column.name(),
                    TEXT.get("violation.not_null")));
    return refused > 0;
  }

  /** The same for the rows behind a violation. */
  boolean findsCause(DatabaseException violation) {
    return violation.is(Failure.TOO_LARGE) ? refuseOversized() : refuseOffenders();
  }

  /** Marks the rows whose values are too long for one of the target's indexes. */
  private boolean refuseOversized() {
    for (Index index : work.db.catalog().table(target.name).indexes()) {
      int most = index.mostBytes().orElse(sql.mostIndexBytes());
      mapping
          .filling(index.columns())
          .ifPresent(
              columns ->
                  refuse(
                      columns.stream()
                              .map(mapped -> "coalesce(" + sql.indexBytes(mapped.of("s")) + ", 0)")
                              .collect(joining(" + "))
                          + " > "
                          + most,
                      String.join(", ", index.columns()),
                      TEXT.get("violation.index_size", index.name(), most)));
    }
    return refused > 0;
  }

  /** The condition needs the columns' real names, which may be those of work columns too. */
  private void check(Check check, List<MappedColumn> columns) {
    List<String> kept = new ArrayList<>(Collections.singletonList("n"));
    mapping.naming().forEach(mapped -> kept.add(mapped.sql));
    String offenders =
        String.format(
            " FROM (SELECT %s FROM (SELECT %s, %s%s%s) r WHERE NOT %s) s",
            Sql.list(kept, name -> "ladle_" + name + " AS " + name),
            Sql.list(kept, name -> name + " AS ladle_" + name),
            Sql.list(columns, mapped -> mapped.sql + " AS " + mapped.column.sql()),
            WRITTEN,
            Sql.ALL,
            Sql.opaque(check.condition()));
    refused +=
        stage.refuse(
            mapping.naming(),
            offenders,
            String.join(", ", check.columns()),
            TEXT.get("violation.check", check.name(), check.condition()));
  }

  private void foreignKey(ForeignKey key, List<MappedColumn> columns) {
    String orphan = mapping.lacksParent("s", key, target.dimensions.rows(key.to()));
    Optional<List<MappedColumn>> parents =
        mapping.filling(key.referenced()).filter(any -> key.isSelfReference());
    if (parents.isPresent()) {
      orphan +=
          String.format(
              " AND NOT EXISTS (SELECT 1 FROM %s p WHERE %s)",
              Delta.TABLE,
              Sql.pairwise(
                  parents.get(), mapped -> mapped.of("p"), columns, mapped -> mapped.of("s")));
    }
    refuse(orphan, String.join(", ", key.columns()), TEXT.get("violation.foreign_key", key.to()));
  }

  /** A value belongs to the target's row that holds it and keeps it, else to the lowest key. */
  private void unique(Index index, List<MappedColumn> columns) {
    String names = String.join(", ", index.columns());
    String cause = TEXT.get("violation.unique", index.name());
    UnaryOperator<String> holdsThoseOf =
        alias ->
            Sql.all(
                columns,
                mapped ->
                    index.nullsCollide() && mapped.mayBeNull()
                        ? sql.sameKey(mapped.type(), mapped.in("t"), mapped.of(alias))
                        : mapped.in("t") + " = " + mapped.of(alias));
    String released =
        String.format(
            "EXISTS (SELECT 1 FROM %s d WHERE %s AND CASE WHEN d.op = 'delete' THEN %s ELSE %s IS NOT TRUE END)",
            Delta.TABLE,
            delta.match.stored("t", "d"),
            !plan.managed.deleted.isPresent(),
            holdsThoseOf.apply("d"));
    refuse(
        String.format(
            "EXISTS (SELECT 1 FROM %s t WHERE %s AND %s IS NOT TRUE AND NOT %s)",
            target.name.sql(), holdsThoseOf.apply("s"), delta.match.stored("t", "s"), released),
        names,
        cause);
    if (refused == 0) {
      String rivals =
          String.format(
              " FROM (SELECT s.*, row_number() OVER (PARTITION BY %1$s ORDER BY %2$s) AS place%3$s%4$s) s WHERE place > 1",
              WorkColumn.list(columns, "s"),
              WorkColumn.list(mapping.keys, "s"),
              WRITTEN,
              index.nullsCollide() ? Sql.ALL : filled(columns));
      refused += stage.refuse(mapping.naming(), rivals, names, cause);
    }
  }

  private void refuse(String condition, String column, String cause) {
    refused += stage.refuse(mapping.naming(), WRITTEN + condition, column, cause);
  }

  private static String filled(List<MappedColumn> columns) {
    return Sql.all(columns, mapped -> mapped.of("s") + " IS NOT NULL");
  }
}
