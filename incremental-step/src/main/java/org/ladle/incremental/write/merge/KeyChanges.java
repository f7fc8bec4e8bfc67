package org.ladle.incremental.write.merge;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.TableName;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.TargetSyntax;
import org.ladle.database.sql.WorkColumn;
import org.ladle.incremental.plan.ColumnMapping;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.stage.KeyMatch;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.warehouse.Respelling;
import org.ladle.incremental.warehouse.TargetTable;

/**
 * Rows that stay the same row under a new key. They are merged under the old one, and renamed last.
 */
public final class KeyChanges {

  private final ColumnMapping mapping;
  private final Workspace work;
  private final TargetTable target;
  private final StagingTable stage;
  private final TargetSyntax sql;

  /** Temporary tables of old keys, each with the columns whose {@link #changed} values it holds. */
  private final Map<String, List<MappedColumn>> tables = new LinkedHashMap<>();

  public KeyChanges(ColumnMapping mapping, Workspace work, TargetTable target, StagingTable stage) {
    this.mapping = mapping;
    this.work = work;
    this.target = target;
    this.stage = stage;
    this.sql = work.sql;
  }

  /** The name for a column's new value. */
  public static String changed(WorkColumn mapped) {
    return "new_" + mapped.sql;
  }

  /** Takes a query for old keys and new values; gives its table, unless it has no row. */
  public Optional<String> add(List<MappedColumn> columns, String query) {
    String table = "ladle_key_change_" + tables.size();
    if (work.fill(table, query) == 0) {
      return Optional.empty();
    }
    tables.put(table, columns);
    return Optional.of(table);
  }

  /**
   * Gives the staged keys the target's spelling. The target follows the newest, unless facts hold
   * the old.
   */
  public void respell(TablePlan plan) {
    Respelling respelling = new Respelling(plan, work, stage.table, mapping.keys);
    boolean adopted = respelling.adoptFrom(target);
    if (adopted) {
      stage.rewroteKeys();
    }
    // These are written first, while the rest of the key still finds their rows.
    followEqualValues(
        plan, MappedColumn.where(respelling.unfolded, mapping.businessKeys()::contains));
    if (adopted && follows(plan, respelling.loose)) {
      add(respelling.loose, respelling.newSpellings(KeyChanges::changed));
    }
  }

  /** The target's own equality finds a key that has gone from 1.0 to 1.00. */
  private void followEqualValues(TablePlan plan, List<MappedColumn> keys) {
    if (keys.isEmpty() || target.isNew() || !follows(plan, keys)) {
      return;
    }
    KeyMatch match = work.match(stage.table);
    String held =
        String.format(
            " FROM %s t WHERE %s AND ",
            target.matching(match, stage.table), match.staged("t", "s"));
    String query =
        String.format(
            "SELECT %s, %s FROM %s s WHERE NOT %s AND %s%s",
            WorkColumn.list(mapping.keys, "s"),
            Sql.list(keys, key -> key.of("s") + " AS " + changed(key)),
            stage.hasDistinctKeys(plan.hasDistinctKeys()) ? stage.good() : stage.newest(),
            mapping.marked("s"),
            Sql.exists(held + sql.differ(keys, "s", "t")),
            plan.sourceWins()
                ? ""
                : " AND NOT " + Sql.exists(held + mapping.ranking.older("s", "t")));
    target.joining(match, () -> add(keys, query));
  }

  private boolean follows(TablePlan plan, List<MappedColumn> keys) {
    return plan.scenario.updates() && !target.isReferencedBy(keys);
  }

  public boolean isEmpty() {
    return tables.isEmpty();
  }

  /**
   * Takes a query as {@link #add} does, where rows are staged under the new key. A key that is in
   * use stays as it is.
   */
  public void addAndFollow(MappedColumn mapped, String query) {

    String old = Sql.all(mapping.keys, key -> same(key, key.of("t"), key.of("s")));
    String renamed =
        Sql.all(
            mapping.keys,
            key -> same(key, key.of("t"), "s." + (key.equals(mapped) ? changed(key) : key.sql)));
    add(
            Collections.singletonList(mapped),
            String.format(
                "SELECT * FROM (%s) s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s) AND NOT EXISTS (SELECT 1 FROM %s t WHERE %s)",
                query, stage.table, old, target.all(), renamed))
        .ifPresent(
            table ->
                work.update(
                    sql.update(
                        TableName.temporary(stage.table),
                        Collections.singletonMap(mapped.staged(), mapped.of("s")),
                        table,
                        renamed)));
  }

  private String same(MappedColumn key, String left, String right) {
    return sql.sameKey(key.type(), left, right);
  }

  public void addTo(Corrections corrections) {
    tables.keySet().forEach(corrections::touch);
  }

  /** Renames the rows in the target, and in the delta for whoever lists the changes. */
  public void write() {

    tables.forEach(
        (table, columns) -> {
          KeyMatch match = work.match(table);
          if (!target.dry) {
            Map<Column, String> values = assignments(columns, mapped -> mapped.column);
            String condition = match.stored("t", "s") + " AND " + target.isReal("t");
            target.joining(match, () -> target.updates.run(values, table, condition));
          }
          String listed =
              sql.update(
                  TableName.temporary(Delta.TABLE),
                  assignments(columns, mapped -> mapped.staged()),
                  table,
                  match.staged("t", "s"));
          work.update(listed);
        });
  }

  private static Map<Column, String> assignments(
      List<MappedColumn> columns, Function<MappedColumn, Column> column) {
    Map<Column, String> values = new LinkedHashMap<>();
    columns.forEach(mapped -> values.put(column.apply(mapped), "s." + changed(mapped)));
    return values;
  }
}
