package org.ladle.view.algorithm;

import java.util.List;

/** Turns changes into action lists for one view. */
interface ViewManager {
  /** Where a manager hands in its lists. */
  @FunctionalInterface
  interface Merge {
    /** Takes the list that covers all changes after the last list's, up to this one. */
    void handIn(List<Action> actions, int upTo);
  }

  /** Whether it has handed in lists for all changes up to the cut. */
  boolean hasReached(Cut cut);

  /** Does its next piece of work towards the cut. */
  void work(Cut cut);
}
