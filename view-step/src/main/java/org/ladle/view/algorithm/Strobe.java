package org.ladle.view.algorithm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Strobe (Zhuge, Garcia-Molina and Wiener, 1996), by transactions. A delete needs no query: it goes
 * on the action list, and on the pending list of every unanswered query. An insert sends a query;
 * the pending deletes are removed from its answer, and the rest goes on the action list. The list
 * is handed in when no query is unanswered.
 *
 * <p>Past its budget it takes no more changes until then. The sources go on regardless, so the
 * changes that it leaves in the queue are subtracted from their answers.
 */
final class Strobe<R extends Rows<R>> implements ViewManager {
  private final View<R> view;
  private final ChangeQueue queue;
  private final Merge merge;

  /** The most changes that one action list covers. */
  private final int budget;

  /** Whether to hand in actions while queries are unanswered, which gives convergence only. */
  private final boolean atOnce;

  private final IntUnaryOperator turns;

  private final List<Query> unanswered = new ArrayList<>();
  private List<Action> actions = new ArrayList<>();
  private int taken;
  private int done;

  Strobe(
      View<R> view,
      ChangeQueue queue,
      Merge merge,
      int budget,
      boolean atOnce,
      IntUnaryOperator turns) {
    this.view = view;
    this.queue = queue;
    this.merge = merge;
    this.budget = budget;
    this.atOnce = atOnce;
    this.turns = turns;
  }

  @Override
  public boolean hasReached(Cut cut) {
    return done == cut.change();
  }

  @Override
  public void work(Cut cut) {
    if (mayTake(cut)) {
      take();
    } else {
      advance(unanswered.get(turns.applyAsInt(unanswered.size())), cut);
    }
    if (unanswered.isEmpty()) {
      done = taken;
    }
    if (unanswered.isEmpty() || (atOnce && !actions.isEmpty())) {
      merge.handIn(actions, done);
      actions = new ArrayList<>();
    }
  }

  private boolean mayTake(Cut cut) {
    return taken < queue.last() && taken - done < budget && (taken < cut.change() || cut.stretch());
  }

  private void take() {
    int change = ++taken;
    List<Query> sent = new ArrayList<>();
    for (int alias : view.graph().aliases()) {
      R rows = view.changes(alias, change - 1, change);
      R deleted = rows.deleted();
      if (!deleted.isEmpty()) {
        actions.add(view.deleteKeysOf(deleted));
        unanswered.forEach(query -> query.pending.merge(alias, deleted, Rows::plus));
      }
      if (!rows.inserted().isEmpty()) {
        sent.add(new Query(rows.inserted(), view.graph().route(alias)));
      }
    }
    unanswered.addAll(sent);
  }

  /** Has the next source on a query's route answer its part. */
  private void advance(Query query, Cut cut) {
    if (!query.route.isEmpty()) {
      int alias = query.route.remove();
      R answer = view.ask(query.rows, alias);
      while (mayTake(cut)) {
        take();
      }
      query.rows = query.rows.join(answer.minus(view.queued(query.rows, alias, taken)));
    }
    if (query.route.isEmpty()) {
      unanswered.remove(query);
      R rows = query.rows;
      for (R deleted : query.pending.values()) {
        rows = rows.withoutKeysOf(deleted);
      }
      actions.add(view.insertMissing(rows));
    }
  }

  /** The query for some inserted rows, on its way from source to source. */
  private final class Query {
    final Deque<Integer> route;
    final Map<Integer, R> pending = new HashMap<>();
    R rows;

    Query(R rows, List<Integer> route) {
      this.rows = rows;
      this.route = new ArrayDeque<>(route);
    }
  }
}
