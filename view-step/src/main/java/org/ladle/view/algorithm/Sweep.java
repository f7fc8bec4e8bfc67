package org.ladle.view.algorithm;

import java.util.Collections;

/**
 * SWEEP (Agrawal, El Abbadi, Singh and Yurek, 1997): takes one change from the queue and joins it
 * with the other relations, one query each. Each change gets an action list of its own.
 */
final class Sweep<R extends Rows<R>> implements ViewManager {
  private final View<R> view;
  private final Merge merge;
  private final Cursors<R> cursors;
  private int done;

  Sweep(View<R> view, Merge merge) {
    this.view = view;
    this.merge = merge;
    this.cursors = new Cursors<>(view);
  }

  @Override
  public boolean hasReached(Cut cut) {
    return done == cut.change();
  }

  @Override
  public void work(Cut cut) {
    int change = ++done;
    R delta = sweep(0, change);
    for (int alias = 1; alias < view.graph().aliases().size(); alias++) {
      delta = delta.plus(sweep(alias, change));
    }
    merge.handIn(Collections.singletonList(view.add(delta)), change);
  }

  private R sweep(int alias, int change) {
    return cursors.sweep(cursors.take(alias, change), view.graph().route(alias));
  }
}
