package org.ladle.view.algorithm;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Brings views up to the changes that are in the queue at its start. Their managers take turns. */
public final class Round {
  /** The most changes between two cuts, which bounds the merge process's table. */
  private static final int STRIDE = 1000;

  private final ChangeQueue queue;
  private final Warehouse warehouse;
  private final int budget;
  private final IntUnaryOperator turns;

  /**
   * A round that takes its changes from the queue, and commits them to the warehouse.
   *
   * @param budget the most changes in one of Strobe's lists, and the most that a cut can move
   * @param turns picks who is next, from 0 to the given number of candidates less one
   */
  public Round(ChangeQueue queue, Warehouse warehouse, int budget, IntUnaryOperator turns) {
    this.queue = queue;
    this.warehouse = warehouse;
    this.budget = budget;
    this.turns = turns;
  }

  /** Moves views that share a position, so that each commit holds all of them at one change. */
  public void moveTogether(List<? extends View<?>> views) {
    Painting painting =
        new Painting(queue, views.stream().map(View::graph).collect(toList()), warehouse);
    List<ViewManager> managers = new ArrayList<>();
    for (View<?> view : views) {
      int column = managers.size();
      managers.add(manager(view, (list, upTo) -> painting.receive(column, list, upTo), false));
    }
    run(managers);
  }

  /** Moves one view, and commits each of its actions as soon as it is known. */
  public void converge(View<?> view) {
    List<ViewManager> managers = new ArrayList<>();
    managers.add(manager(view, warehouse::commit, true));
    run(managers);
  }

  private void run(List<ViewManager> managers) {
    int goal = queue.last();
    int reached = 0;
    while (reached < goal) {
      Cut cut = new Cut(Math.min(goal, reached + STRIDE), budget);
      for (List<ViewManager> busy = behind(managers, cut);
          !busy.isEmpty();
          busy = behind(managers, cut)) {
        busy.get(turns.applyAsInt(busy.size())).work(cut);
      }
      reached = cut.change();
    }
  }

  private static List<ViewManager> behind(List<ViewManager> managers, Cut cut) {
    return managers.stream().filter(manager -> !manager.hasReached(cut)).collect(toList());
  }

  private <R extends Rows<R>> ViewManager manager(
      View<R> view, ViewManager.Merge merge, boolean atOnce) {
    switch (view.algorithm()) {
      case SWEEP:
        return new Sweep<>(view, merge);
      case STROBE:
        return new Strobe<>(view, queue, merge, budget, atOnce, turns);
      default:
        return new NestedSweep<>(view, merge);
    }
  }
}
