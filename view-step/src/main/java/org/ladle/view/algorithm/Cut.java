package org.ladle.view.algorithm;

/** The change at which all managers meet. None goes past it, so none can starve the others. */
final class Cut {
  private final int limit;
  private int change;

  Cut(int change, int slack) {
    this.change = change;
    this.limit = change + slack;
  }

  int change() {
    return change;
  }

  /** Moves the cut on by one change, unless its slack is used up. */
  boolean stretch() {
    if (change == limit) {
      return false;
    }
    change++;
    return true;
  }
}
