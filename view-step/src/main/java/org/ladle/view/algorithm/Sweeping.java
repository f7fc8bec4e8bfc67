package org.ladle.view.algorithm;

import java.util.Collections;
import java.util.List;

/**
 * What both SWEEPs stand on: for each alias, the last change taken out of the queue. There is a
 * cursor per alias, not per source, as one transaction can touch several aliases of a view.
 */
abstract class Sweeping<R extends Rows<R>> implements ViewManager {
  final View<R> view;
  private final Merge merge;
  private final int[] taken;
  private int done;

  Sweeping(View<R> view, Merge merge) {
    this.view = view;
    this.merge = merge;
    this.taken = new int[view.graph().aliases().size()];
  }

  @Override
  public final boolean hasReached(Cut cut) {
    return done == cut.change();
  }

  int nextChange() {
    return done + 1;
  }

  /** Hands in the view's net change up to this one. */
  void handIn(R delta, int upTo) {
    done = upTo;
    merge.handIn(Collections.singletonList(view.add(delta)), upTo);
  }

  /** Takes an alias's changes up to this one out of the queue. */
  R take(int alias, int upTo) {
    R changes = view.changes(alias, taken[alias], upTo);
    taken[alias] = upTo;
    return changes;
  }

  /** Joins rows with each alias on the route, one query each. */
  R sweep(R rows, List<Integer> route) {
    R partial = rows;
    for (int alias : route) {
      partial = join(partial, alias);
    }
    return partial;
  }

  /** Joins rows with an alias as of its cursor: its answer, less what is still in the queue. */
  R join(R partial, int alias) {
    R answer = view.ask(partial, alias);
    return partial.join(answer.minus(view.queued(partial, alias, taken[alias])));
  }
}
