package org.ladle.view.algorithm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Nested SWEEP (the same paper as {@link Sweep}): where a sweep meets an interfering change, it
 * takes that out of the queue, sweeps it over the relations covered so far, and adds the result, so
 * that both share the remaining queries. It absorbs only up to the cut, which bounds a round at
 * (n−1)(n+2)/2 queries however many changes there are.
 */
final class NestedSweep<R extends Rows<R>> extends Sweeping<R> {
  NestedSweep(View<R> view, Merge merge) {
    super(view, merge);
  }

  @Override
  public void work(Cut cut) {
    JoinGraph graph = view.graph();
    List<Integer> covered = new ArrayList<>(Collections.singleton(0));
    R delta = take(0, cut.change());
    for (int alias : graph.route(0)) {
      delta = join(delta, alias);
      R interfering = take(alias, cut.change());
      delta = delta.plus(sweep(interfering, graph.route(alias, covered)));
      covered.add(alias);
    }
    handIn(delta, cut.change());
  }
}
