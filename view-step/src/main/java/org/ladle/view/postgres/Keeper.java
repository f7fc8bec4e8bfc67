package org.ladle.view.postgres;

import static org.ladle.view.postgres.Site.TEXT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.ladle.core.LadleException;
import org.ladle.core.StopSignal;
import org.ladle.view.definition.SourceTable;
import org.ladle.view.definition.ViewDefinition;

/** The operations on a group of views. After a failure it can only be closed. */
public final class Keeper implements AutoCloseable {
  private final Site site;
  private final Consumer<String> log;

  public Keeper(Plan plan, StopSignal stop, Consumer<String> log) {
    this.site = new Site(plan, stop);
    this.log = log;
  }

  /** What stands in the way of installing each view, by view. It changes nothing. */
  public Map<String, String> obstacles() {
    site.begin();
    Installation installation = new Installation(site, site.read());
    Map<String, String> obstacles = new LinkedHashMap<>();
    for (ViewDefinition view : site.group.views()) {
      try {
        installation.statementsFor(view);
      } catch (LadleException e) {
        obstacles.put(view.name(), LadleException.describe(e));
        site.warehouse.rollback();
        site.begin();
      }
    }
    site.warehouse.rollback();
    return obstacles;
  }

  /** Fails unless the group is installed just as planned. It changes nothing. */
  public void requireInstalled() {
    site.begin();
    Ledger.Entries entries = site.read();
    site.warehouse.rollback();
    Definitions.requireInstalled(site.plan, entries);
  }

  /** Gives the connection and the text of each statement that {@link #install} would run. */
  public void printDdl(BiConsumer<String, String> statements) {
    site.inTurn(entries -> new Installation(site, entries).print(statements));
  }

  /** Installs what is missing and loads the views. Where nothing is, it only catches up. */
  public void install(Consumer<Tally> commits) {
    site.inTurn(
        entries -> {
          Installation installation = new Installation(site, entries);
          installation.requireAllSources();
          List<String> stale = installation.staleSources();
          site.workspace.reset();
          site.workspace.begin();
          site.lockLedger();
          List<String> statements = installation.warehouseStatements();
          if (stale.isEmpty()
              && statements.isEmpty()
              && entries.definitions.equals(Definitions.of(site.group))) {
            site.warehouse.rollback();
            catchUp(entries, commits);
          } else {
            statements.forEach(site.warehouse::execute);
            installation.renew(stale, log);
            reload(entries, commits);
          }
        });
  }

  /** Runs one round: brings the views up to what the sources hold at its start. */
  public void maintain(Consumer<Tally> commits) {
    installed(entries -> catchUp(entries, commits));
  }

  public void rebuild(Consumer<Tally> commits) {
    installed(entries -> rebuild(entries, commits));
  }

  /** Recomputes each view for the source states that it claims to show. It changes nothing. */
  public List<Comparison> verify() {
    List<Comparison> comparisons = new ArrayList<>();
    installed(
        entries -> {
          try {
            sharingPositions().forEach(views -> compare(entries, views, comparisons));
          } catch (RebuildNeeded e) {
            throw new LadleException(TEXT.get("verify.impossible", e.getMessage()), e);
          }
        });
    return comparisons;
  }

  /** Says what a round would find now. It changes nothing. */
  public List<String> backlog() {
    List<String> lines = new ArrayList<>();
    installed(
        entries -> {
          Map<SourceTable, Long> rows = new HashMap<>();
          try {
            new LiveRound(site, entries, site.group.views(), commit -> {})
                .visit()
                .values()
                .forEach(contact -> rows.putAll(contact.changedRows));
            site.group.tables().forEach(t -> lines.add(waiting(t, rows.getOrDefault(t, 0L))));
          } catch (RebuildNeeded e) {
            lines.add(TEXT.get("backlog.rebuild", e.getMessage()));
          }
          site.rollback();
        });
    return lines;
  }

  private static String waiting(SourceTable table, long rows) {
    return TEXT.get("backlog.table", table, rows);
  }

  /** Removes the group's views, and its capture from every source. The plan needs no views. */
  public void uninstall() {
    site.inTurn(
        entries -> {
          Installation installation = new Installation(site, entries);
          installation.requireAllSources();
          installation.remove(log);
        });
  }

  private void installed(Consumer<Ledger.Entries> work) {
    site.inTurn(
        entries -> {
          Definitions.requireInstalled(site.plan, entries);
          work.accept(entries);
        });
  }

  private void catchUp(Ledger.Entries entries, Consumer<Tally> commits) {
    Map<String, Contact> contacts = new HashMap<>();
    try {
      for (List<ViewDefinition> views : sharingPositions()) {
        LiveRound round = new LiveRound(site, entries, views, commits);
        contacts.putAll(round.visit());
        round.run();
      }
    } catch (RebuildNeeded e) {
      log.accept(TEXT.get("rebuild.starting", e.getMessage()));
      site.rollback();
      rebuild(entries, commits);
      return;
    }
    prune(entries, contacts);
  }

  private List<List<ViewDefinition>> sharingPositions() {
    List<List<ViewDefinition>> sets = new ArrayList<>();
    if (site.group.consistency().movesViewsTogether()) {
      sets.add(site.group.views());
    } else {
      site.group.views().forEach(view -> sets.add(Collections.singletonList(view)));
    }
    return sets;
  }

  private void rebuild(Ledger.Entries entries, Consumer<Tally> commits) {
    site.workspace.reset();
    site.workspace.begin();
    reload(entries, commits);
  }

  private void reload(Ledger.Entries old, Consumer<Tally> commits) {
    Reload reload = new Reload(site);
    Ledger.Entries entries = reload.run(old);
    commits.accept(reload.tally());
    prune(entries, Collections.emptyMap());
    for (ViewDefinition view : site.group.views()) {
      site.begin();
      site.stored(view).dropOldIndexes(entries.load(view.name()));
      site.warehouse.commit();
    }
    site.workspace.reset();
  }

  /** Lets each source forget what the slowest view has committed, unless it is known to have. */
  private void prune(Ledger.Entries entries, Map<String, Contact> contacts) {
    for (Source source : site.sources()) {
      Snapshot oldest =
          site.group.views().stream()
              .map(view -> entries.position(view.name(), source.name).applied)
              .reduce((one, other) -> one.includes(other) ? other : one)
              .get();
      Contact contact = contacts.get(source.name);
      if (contact == null || !contact.pruned.equals(oldest)) {
        source.prune(oldest);
      }
    }
  }

  /** A table as of the views' position is the table now, less all changes since. */
  private void compare(Ledger.Entries entries, List<ViewDefinition> views, List<Comparison> into) {
    Workspace workspace = site.workspace;
    LiveRound round = new LiveRound(site, entries, views, commit -> {});
    round.visit();
    workspace.reset();
    workspace.begin();
    int tag = workspace.newTag();
    round.read(
        source ->
            source.capture.tables().forEach(t -> workspace.fillWhole(t, tag, source.session)));
    for (ViewDefinition view : views) {
      SqlRows expected =
          Reload.joinAll(
              view,
              alias ->
                  SqlRows.of(workspace, view, alias, "tag = " + tag)
                      .minus(SqlRows.of(workspace, view, alias, "tag > 0")));
      into.add(site.stored(view).compare(expected));
    }
    site.warehouse.rollback();
  }

  @Override
  public void close() {
    site.close();
  }
}
