package org.ladle.host;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Walks a host's hops. */
public final class Hops {
  private Hops() {}

  /** The steps that one hop or more lead to, the nearest first. */
  public static <T> Set<T> reach(T start, Function<T, List<T>> hops) {
    Set<T> reached = new LinkedHashSet<>();
    Deque<T> open = new ArrayDeque<>(hops.apply(start));
    while (!open.isEmpty()) {
      T step = open.remove();
      if (reached.add(step)) {
        open.addAll(hops.apply(step));
      }
    }
    return reached;
  }
}
