package org.ladle.view.postgres;

import static org.ladle.view.postgres.Site.TEXT;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ladle.core.LadleException;
import org.ladle.view.definition.SourceTable;
import org.ladle.view.definition.ViewDefinition;

/** Looks at an installed group and its sources, and changes nothing. */
final class Inspection {
  private final Site site;
  private final Ledger.Entries entries;

  Inspection(Site site, Ledger.Entries entries) {
    this.site = site;
    this.entries = entries;
  }

  /** A line for each table, with its changed rows; or one that says why a rebuild is due. */
  List<String> backlog() {
    List<String> lines = new ArrayList<>();
    try {
      Map<SourceTable, Long> rows = new HashMap<>();
      round(site.group.views()).visit().values().forEach(seen -> rows.putAll(seen.changedRows));
      for (SourceTable table : site.group.tables()) {
        lines.add(TEXT.get("backlog.table", table, rows.getOrDefault(table, 0L)));
      }
    } catch (RebuildNeeded e) {
      lines.add(TEXT.get("backlog.rebuild", e.getMessage()));
    }
    site.rollback();
    return lines;
  }

  List<Comparison> verify() {
    List<Comparison> comparisons = new ArrayList<>();
    try {
      site.plan.sharingPositions().forEach(views -> comparisons.addAll(compare(views)));
    } catch (RebuildNeeded e) {
      throw new LadleException(TEXT.get("verify.impossible", e.getMessage()), e);
    }
    return comparisons;
  }

  /** A table as of the views' position is the table now, less all changes since. */
  private List<Comparison> compare(List<ViewDefinition> views) {
    Workspace workspace = site.workspace;
    LiveRound round = round(views);
    round.visit();
    workspace.beginAfresh();
    int tag = workspace.newTag();
    round.read(
        source ->
            source.capture.tables().forEach(t -> workspace.fillWhole(t, tag, source.session)));
    List<Comparison> comparisons = new ArrayList<>();
    for (ViewDefinition view : views) {
      SqlRows expected =
          SqlRows.joinAll(
              view,
              alias ->
                  SqlRows.tagged(workspace, view, alias, tag)
                      .minus(SqlRows.of(workspace, view, alias, "tag > 0")));
      comparisons.add(site.stored(view).compare(expected));
    }
    site.warehouse.rollback();
    return comparisons;
  }

  private LiveRound round(List<ViewDefinition> views) {
    return new LiveRound(site, entries, views, commit -> {});
  }
}
