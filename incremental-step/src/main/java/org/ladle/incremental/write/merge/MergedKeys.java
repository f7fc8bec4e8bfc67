package org.ladle.incremental.write.merge;

import static org.ladle.incremental.settings.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.dialect.Spelling;
import org.ladle.database.schema.Column;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.TargetSyntax;
import org.ladle.database.sql.WorkColumn;
import org.ladle.incremental.plan.ColumnMapping;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.stage.KeyMatch;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.warehouse.TargetTable;

/** Fails a load where keys that its source tells apart are one key in the target. */
public final class MergedKeys {

  private final TablePlan plan;
  private final Workspace work;
  private final StagingTable stage;
  private final ColumnMapping mapping;
  private final TargetSyntax sql;

  /** The keys whose column may take two spellings for one, although the source does not. */
  private final List<MappedColumn> folded;

  public MergedKeys(TablePlan plan, Workspace work, StagingTable stage) {
    this.plan = plan;
    this.work = work;
    this.stage = stage;
    this.mapping = plan.mapping;
    this.sql = work.sql;
    folded =
        MappedColumn.where(
            mapping.keys,
            key ->
                key.field.isPresent()
                    && sql.mayFoldCase(key.column)
                    && !plan.looseKeys.of(key).filter(Spelling::isBlind).isPresent());
  }

  /**
   * Fails where the target takes another source's id for this load's. Every load asks before it
   * writes, so one row speaks for all.
   */
  public static void refuseSourceId(TablePlan plan, Workspace work, TargetTable target) {
    Optional<MappedColumn> mapped =
        plan.mapping
            .sourceId()
            .filter(id -> work.sql.mayFoldCase(id.column))
            .filter(id -> !target.isNew() && !target.planned.added.contains(id.column));
    if (!mapped.isPresent()) {
      return;
    }
    Column column = mapped.get().column;
    String id = mapped.get().constant.get();
    Optional<String> other =
        work.db
            .text(
                String.format(
                    "SELECT t.%1$s FROM %2$s t WHERE t.%1$s = %3$s%4$s",
                    column.sql(),
                    target.name.sql(),
                    work.sql.literal(column.type(), id),
                    work.sql.limit(1)))
            .filter(held -> !held.equals(id) && !held.replaceFirst(" +$", "").equals(id));
    if (other.isPresent()) {
      throw new LadleException(
          TEXT.get("keys.merged_source", id, other.get(), column.name(), target.name));
    }
  }

  /** Looks at staged rows that share a key. */
  public void refuseAmongStaged() {
    List<String> signs = new ArrayList<>();
    folded.forEach(key -> signs.add("count(DISTINCT " + sql.rankable(key, "s") + ") > 1"));
    boolean converted =
        mapping.businessKeys().stream()
            .anyMatch(
                key ->
                    key.field
                        .filter(field -> key.type().mayMerge(field.type()) || key.column.isPadded())
                        .isPresent());
    if (plan.isKeyed
        && !plan.streamed
        && (converted || (stage.hasRewrittenKeys() && plan.readsEachRowOnce()))) {
      signs.add(
          "count(CASE WHEN "
              + Sql.all(mapping.keyFields, key -> key.of("s") + " IS NOT NULL")
              + " THEN 1 END) > 1");
    }
    if (!signs.isEmpty()) {
      refuse(
          "min(" + mapping.keyText() + ")",
          String.format(
              " FROM %s s GROUP BY %s HAVING %s",
              stage.good(), WorkColumn.list(mapping.keys, "s"), String.join(" OR ", signs)));
    }
  }

  /** Looks at the rows of the target that staged rows are matched to. */
  public void refuseAgainst(String rows, KeyMatch match) {
    if (!folded.isEmpty()) {
      refuse(
          mapping.keyText(),
          String.format(
              " FROM %s s JOIN %s t ON %s WHERE %s",
              stage.good(), rows, match.staged("t", "s"), sql.differ(folded, "s", "t")));
    }
  }

  private void refuse(String text, String offenders) {
    Optional<String> key = work.first(text, offenders);
    if (key.isPresent()) {
      throw new LadleException(TEXT.get("keys.merged", key.get(), plan.target.name));
    }
  }
}
