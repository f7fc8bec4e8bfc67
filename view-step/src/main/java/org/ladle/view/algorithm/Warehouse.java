package org.ladle.view.algorithm;

import java.util.List;

/** Where the views and their position are kept. */
@FunctionalInterface
public interface Warehouse {
  /** In one transaction, applies the actions in order and records all changes up to this one. */
  void commit(List<Action> actions, int upTo);
}
