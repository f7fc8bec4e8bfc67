package org.ladle.incremental.write;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.settings.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.ladle.core.LadleException;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.ForeignKey;
import org.ladle.database.schema.TableName;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.WorkColumn;
import org.ladle.incremental.plan.ColumnMapping;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.warehouse.TargetTable;
import org.ladle.incremental.write.merge.Delta;

/**
 * Holds back those of a table's changes that foreign keys to the other tables of its transaction do
 * not allow yet. Parents are written first, so deletes wait for the children. In a cycle, a row
 * whose parent is yet to come holds NULL until then.
 */
public final class Relatives {
  private static final String LOOSE = "ladle_loose";
  private static final String DOOMED = "ladle_doomed";

  private final TablePlan plan;
  private final ColumnMapping mapping;
  private final Workspace work;

  /** The keys that point at it from the transaction's tables, its own included. */
  private final List<ForeignKey> incoming = new ArrayList<>();

  /** Its keys to tables that are written after it. */
  private final List<ForeignKey> early = new ArrayList<>();

  private boolean hasLoose;
  private boolean hasDoomed;
  private boolean suspected;

  public Relatives(TablePlan plan, Workspace work) {
    this.plan = plan;
    this.mapping = plan.mapping;
    this.work = work;
  }

  public void addIncoming(ForeignKey key) {
    incoming.add(key);
  }

  public void addEarly(ForeignKey key) {
    early.add(key);
  }

  /** Those of a key's columns that can hold NULL for a moment. */
  public static List<MappedColumn> optional(ColumnMapping mapping, ForeignKey key) {
    List<MappedColumn> columns =
        mapping
            .filling(key.columns())
            .filter(any -> !mapping.isKeyless())
            .orElse(Collections.emptyList());
    return MappedColumn.where(
        columns, mapped -> !mapped.column.isNotNull() && mapping.payload().contains(mapped));
  }

  /** Notes that a failure from now on may be for want of the right order. */
  void suspect() {
    suspected = true;
  }

  public boolean isSuspected() {
    return suspected;
  }

  /** Whether any insert and any update may be written at once. */
  boolean allowAllWrites() {
    return early.isEmpty()
        && incoming.stream().allMatch(key -> mapping.keyColumns().containsAll(key.referenced()));
  }

  /** Leaves in the delta what can be written now. */
  void holdBack(TargetTable target, Delta delta) {
    if (delta.changed() == 0) {
      return;
    }
    incoming.forEach(key -> refuseMoves(target, delta, key));
    loosen(delta);
    if (removesRows(delta) && incoming.stream().anyMatch(key -> !key.isSelfReference())) {
      work.fill(work.own(DOOMED), "SELECT * FROM " + Delta.TABLE + " WHERE op = 'delete'");
      delta.putOffDeletes();
      hasDoomed = true;
    }
  }

  private boolean removesRows(Delta delta) {
    return delta.count("delete") > 0 && plan.deletes.get().removesRows;
  }

  /**
   * No order helps where a value that children point at changes or passes to another row. An action
   * of the key would change children that have been found right already.
   */
  private void refuseMoves(TargetTable target, Delta delta, ForeignKey key) {
    Optional<List<MappedColumn>> columns =
        mapping
            .filling(key.referenced())
            .filter(any -> !mapping.keyColumns().containsAll(key.referenced()));
    if (!columns.isPresent()) {
      return;
    }
    String pairs = " FROM " + target.name.sql() + " t JOIN " + Delta.TABLE + " s ON ";
    String same = Sql.all(columns.get(), mapped -> mapped.in("t") + " = " + mapped.of("s"));
    String passes =
        String.format(
            "%s%s WHERE s.op <> 'delete' AND %s IS NOT TRUE",
            pairs, same, delta.match.stored("t", "s"));
    String changes =
        String.format(
            "%s%s WHERE s.op = 'update' AND %s AND EXISTS (SELECT 1 FROM %s f WHERE %s)",
            pairs,
            delta.joins("t"),
            work.sql.differ(columns.get(), mapped -> mapped.of("s"), mapped -> mapped.in("t")),
            key.from().sql(),
            key.joins("f", "t"));
    if (Stream.of(passes, changes).anyMatch(rows -> work.holds(Sql.exists(rows)))) {
      suspect();
      throw new LadleException(
          TEXT.get("references.moved", target.name, String.join(", ", key.referenced()), key));
    }
  }

  private void loosen(Delta delta) {
    List<ForeignKey> keys =
        early.stream().filter(key -> !optional(mapping, key).isEmpty()).collect(toList());
    if (keys.isEmpty()) {
      return;
    }
    Map<Column, String> stored = new LinkedHashMap<>();
    Map<Column, String> staged = new LinkedHashMap<>();
    for (ForeignKey key : keys) {
      for (MappedColumn mapped : optional(mapping, key)) {
        stored.put(mapped.column, work.sql.cast(mapped.type(), "NULL"));
      }
    }
    MappedColumn.where(mapping.loaded(), mapped -> stored.containsKey(mapped.column))
        .forEach(mapped -> staged.put(mapped.staged(), work.sql.cast(mapped.type(), "NULL")));
    String loose = work.own(LOOSE);
    hasLoose =
        work.fill(
                loose,
                String.format(
                    "SELECT %s, s.n, 'update' AS op FROM %s s WHERE s.op <> 'delete' AND %s",
                    WorkColumn.list(mapping.loaded(), "s"),
                    Delta.TABLE,
                    Sql.any(keys, key -> mapping.lacksParent("s", key, key.to().sql()))))
            > 0;
    if (hasLoose) {
      work.update(
          work.sql.updateWhere(
              TableName.temporary(Delta.TABLE), "s", staged, delta.match.isIn(loose, "s")));
    }
    if (removesRows(delta) && !incoming.isEmpty()) {
      // Their parents will be deleted before them.
      delta.loosen(stored, "s.op = 'delete'");
    }
  }

  /** Once all tables have their new rows: points the rows that hold NULL at their parents. */
  public void tie(TargetWriter writer) {
    resume(hasLoose, LOOSE, writer);
  }

  /** Once the children have let go of them: deletes the rows that have waited for that. */
  public void delete(TargetWriter writer) {
    resume(hasDoomed, DOOMED, writer);
  }

  private void resume(boolean any, String table, TargetWriter writer) {
    if (any) {
      suspect();
      work.fill(Delta.TABLE, "SELECT * FROM " + work.own(table));
      writer.resume();
    }
  }
}
