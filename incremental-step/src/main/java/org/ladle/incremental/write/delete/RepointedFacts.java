package org.ladle.incremental.write.delete;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.ForeignKey;
import org.ladle.database.schema.TableName;
import org.ladle.database.sql.Sql;
import org.ladle.incremental.plan.ColumnMapping;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.NullRow;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.stage.KeyMatch;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.state.NotedReferences;
import org.ladle.incremental.state.TableNotes;
import org.ladle.incremental.warehouse.TargetTable;

/**
 * The source may keep a fact's reference to a row that the dimension's load has deleted. A fact
 * that was then pointed at the null row must stay there when it is read again. Lookups see to that
 * themselves.
 */
public final class RepointedFacts {
  private static final String AT_NULL_ROW = "ladle_repointed";

  private final ColumnMapping mapping;
  private final Workspace work;
  private final TargetTable target;

  /** The references that the load fills as they come, each with its dimension's null row. */
  private final Map<ForeignKey, NullRow> references = new LinkedHashMap<>();

  public RepointedFacts(TablePlan plan, Workspace work, TargetTable target) {
    this.mapping = plan.mapping;
    this.work = work;
    this.target = target;
    if (target.isNew()) {
      return;
    }
    List<ForeignKey> keys = new ArrayList<>(work.db.catalog().foreignKeys(target.name));
    keys.addAll(NotedReferences.from(work.db, target.name));
    for (ForeignKey key : keys) {
      if (key.from().equals(target.name)
          && !key.isSelfReference()
          && references.keySet().stream().noneMatch(key::hasColumnsOf)
          && mapping
              .filling(key.columns())
              .filter(columns -> columns.stream().noneMatch(MappedColumn::isLookedUp))
              .isPresent()) {
        // A load needs no right on a table that it only points at.
        work.db.refusal(() -> nullRow(key).ifPresent(row -> references.put(key, row)));
      }
    }
  }

  private Optional<NullRow> nullRow(ForeignKey key) {
    TableNotes notes = TableNotes.read(work.db, key.to());
    return notes.under(TableNotes.NULL_ROW).isEmpty() || !work.db.catalog().exists(key.to())
        ? Optional.empty()
        : NullRow.noted(work.sql, work.db.catalog().table(key.to()), notes)
            .filter(
                row ->
                    work.db.has(
                        " FROM "
                            + key.to().sql()
                            + " d WHERE "
                            + row.is("d")
                            + " AND "
                            + Sql.all(
                                key.referenced(),
                                name -> "d." + key.to().quote(name) + " IS NOT NULL")));
  }

  public boolean mayExist() {
    return !references.isEmpty();
  }

  /** Points the staged rows at the null row that stand there in the target, and point nowhere. */
  public void keep(StagingTable stage) {
    references.forEach((key, nullRow) -> keep(stage, key, nullRow));
  }

  private void keep(StagingTable stage, ForeignKey key, NullRow nullRow) {
    List<MappedColumn> columns = mapping.filling(key.columns()).get();
    String dangling = mapping.lacksParent("t", key, key.to().sql());
    if (!work.db.has(" FROM " + stage.table + " t WHERE " + dangling)) {
      return;
    }
    List<MappedColumn> identity =
        MappedColumn.where(mapping.keys, mapped -> !columns.contains(mapped));
    boolean isKey = identity.size() < mapping.keys.size();
    KeyMatch match = work.match(stage.table, identity);
    String rows =
        String.format(
            "SELECT t.* FROM %s t WHERE NOT t.gone AND EXISTS (SELECT 1%s AND %s) AND EXISTS (SELECT 1 FROM %s s WHERE %s)",
            target.all(),
            mapping.parentOf("t", key, key.to().sql()),
            nullRow.is("p"),
            stage.table,
            match.staged("t", "s"));
    if (work.fill(AT_NULL_ROW, rows) == 0) {
      return;
    }
    // Without its whole key, a fact is known only by all its values.
    List<MappedColumn> same =
        MappedColumn.where(
            stage.withoutStamps(mapping.followed()), mapped -> isKey && !columns.contains(mapped));
    if (isKey) {
      stage.admitTwins();
    }
    Map<Column, String> values = new LinkedHashMap<>();
    columns.forEach(mapped -> values.put(mapped.staged(), mapped.of("s")));
    String held =
        String.join(
            " AND ", match.staged("s", "t"), "NOT " + work.sql.differ(same, "s", "t"), dangling);
    if (work.update(work.sql.update(TableName.temporary(stage.table), values, AT_NULL_ROW, held))
            > 0
        && isKey) {
      stage.rewroteKeys();
    }
  }
}
