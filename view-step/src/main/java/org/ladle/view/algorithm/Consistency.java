package org.ladle.view.algorithm;

/** What readers of a group's views may see. */
public enum Consistency {
  /** Only joins over states that the sources had, the same for all views, never going back. */
  STRONG,
  /** As strong, with one state for each source transaction. */
  COMPLETE,
  /** The right rows once the sources rest. */
  CONVERGENCE;

  public boolean movesViewsTogether() {
    return this != CONVERGENCE;
  }
}
