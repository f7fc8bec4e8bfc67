package org.ladle.core.step;

import org.jspecify.annotations.Nullable;

/** Where rows of one layout leave a step. */
@FunctionalInterface
public interface Outlet {
  /**
   * Hands the row over; from then on the next step may change the array.
   *
   * @throws org.ladle.core.StoppedException if this step has been stopped
   */
  void emit(@Nullable Object[] row);
}
