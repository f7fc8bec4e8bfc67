package org.ladle.view.algorithm;

/** One change to a stored view. It runs inside {@link Warehouse#commit}. */
@FunctionalInterface
public interface Action {
  void apply();
}
