package org.ladle.view.postgres;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.ladle.view.algorithm.Action;
import org.ladle.view.algorithm.ChangeQueue;
import org.ladle.view.algorithm.Round;
import org.ladle.view.definition.SourceTable;
import org.ladle.view.definition.ViewDefinition;

/** One {@link Round} on real databases, for views that share a position. */
final class LiveRound {
  private static final int STROBE_BUDGET = 16;

  private final Site site;
  private final Ledger.Entries entries;
  private final List<ViewDefinition> views;
  private final Consumer<Tally> commits;
  private final ChangeQueue queue = new ChangeQueue();
  private final Map<String, Feed> feeds = new LinkedHashMap<>();
  private final Map<String, Contact> firstContacts = new LinkedHashMap<>();
  private final long startNanos = System.nanoTime();
  private Tally tally = new Tally();
  private int turn;

  LiveRound(
      Site site, Ledger.Entries entries, List<ViewDefinition> views, Consumer<Tally> commits) {
    this.site = site;
    this.entries = entries;
    this.views = views;
    this.commits = commits;
    for (Source source : site.sources()) {
      Position start = entries.position(views.get(0).name(), source.name);
      feeds.put(
          source.name,
          new Feed(source, site.group, entries.source(source.name), start, site.workspace, queue));
    }
  }

  /** Visits all sources, and leaves those visits open. Gives what each showed. */
  Map<String, Contact> visit() {
    feeds.forEach((name, feed) -> firstContacts.put(name, feed.visit()));
    return firstContacts;
  }

  /** Reads the logs, and what else is wanted from the same snapshots, and ends the visits. */
  void read(Consumer<Source> more) {
    firstContacts.forEach(
        (name, contact) -> {
          Feed feed = Objects.requireNonNull(feeds.get(name));
          feed.read(contact);
          more.accept(feed.source);
          feed.leave(contact);
        });
  }

  /** Brings the views up to what the visits showed. */
  void run() {
    if (firstContacts.values().stream().allMatch(contact -> contact.changedRows.isEmpty())) {
      site.rollback();
      return;
    }
    List<LiveView> live = new ArrayList<>();
    for (ViewDefinition view : views) {
      Allowance allowance = new Allowance(site.plan, view, firstContacts.values());
      live.add(new LiveView(view, this, site, entries.load(view.name()), allowance));
    }
    site.workspace.beginAfresh();
    read(source -> {});
    feeds.values().forEach(feed -> feed.limitTo(queue.last() + STROBE_BUDGET));
    IntUnaryOperator inTurn = candidates -> Math.floorMod(turn++, candidates);
    Round round = new Round(queue, this::commit, STROBE_BUDGET, inTurn);
    if (site.group.consistency().movesViewsTogether()) {
      round.moveTogether(live);
    } else {
      round.converge(live.get(0));
    }
    site.warehouse.rollback();
  }

  private void commit(List<Action> actions, int upTo) {
    Map<String, Position> positions = new LinkedHashMap<>();
    feeds.forEach((name, feed) -> positions.put(name, feed.positionAt(upTo)));
    actions.forEach(Action::apply);
    site.ledger.advance(entries, views, positions);
    site.commitViews();
    tally.committed(startNanos, site.workspace);
    commits.accept(tally);
    tally = new Tally();
    site.workspace.begin();
  }

  Feed feed(SourceTable table) {
    return Objects.requireNonNull(feeds.get(table.source()));
  }

  boolean touches(SourceTable table, int after, int upTo) {
    return queue.touches(site.group.tables().indexOf(table), after, upTo);
  }

  /** The tally of the coming commit. */
  Tally tally() {
    return tally;
  }
}
