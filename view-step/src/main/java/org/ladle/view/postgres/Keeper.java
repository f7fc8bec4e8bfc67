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
import org.ladle.database.Session;
import org.ladle.view.definition.ViewDefinition;

/** The operations on a group of views. After a failure it can only be closed. */
public final class Keeper implements AutoCloseable {
  private final Site site;
  private final Consumer<String> log;

  public Keeper(Plan plan, StopSignal stop, Consumer<String> log) {
    this.site = new Site(plan, stop);
    this.log = log;
  }

  /** Whether a schema has a group of this name. The session has an open transaction. */
  public static boolean isInstalled(Session warehouse, String schema, String group) {
    return new Ledger(warehouse, schema, group).holdsGroup();
  }

  /** What stands in the way of installing each view, by view. It changes nothing. */
  public Map<String, String> obstacles() {
    site.begin();
    Ledger.Entries entries = site.read();
    Installation installation = new Installation(site, entries);
    Map<String, String> obstacles = new LinkedHashMap<>();
    for (ViewDefinition view : site.group.views()) {
      try {
        installation.statementsFor(view);
        String signature = Signatures.ofView(site.group, view);
        site.expressions.translate(view, !signature.equals(entries.definitions.get(view.name())));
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
          site.translateExpressions();
          site.workspace.beginAfresh();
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
    installed(entries -> comparisons.addAll(new Inspection(site, entries).verify()));
    return comparisons;
  }

  /** Says what a round would find now. It changes nothing. */
  public List<String> backlog() {
    List<String> lines = new ArrayList<>();
    installed(entries -> lines.addAll(new Inspection(site, entries).backlog()));
    return lines;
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
          site.translateExpressions();
          work.accept(entries);
        });
  }

  private void catchUp(Ledger.Entries entries, Consumer<Tally> commits) {
    Map<String, Contact> contacts = new HashMap<>();
    try {
      for (List<ViewDefinition> views : site.plan.sharingPositions()) {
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
    Pruning.ofAllSources(site, entries, contacts);
  }

  private void rebuild(Ledger.Entries entries, Consumer<Tally> commits) {
    site.workspace.beginAfresh();
    reload(entries, commits);
  }

  private void reload(Ledger.Entries old, Consumer<Tally> commits) {
    Reload reload = new Reload(site);
    Ledger.Entries entries = reload.run(old);
    commits.accept(reload.tally());
    Pruning.ofAllSources(site, entries, Collections.emptyMap());
    for (ViewDefinition view : site.group.views()) {
      site.begin();
      site.stored(view).dropOldIndexes(entries.load(view.name()));
      site.warehouse.commit();
    }
    site.workspace.reset();
  }

  @Override
  public void close() {
    site.close();
  }
}
