package org.ladle.host;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ladle.core.Messages;

/** Walks and checks a host's hops. */
public final class Hops {
  private static final Messages MESSAGES = Messages.of(Hops.class);

  private Hops() {}

  /**
   * What is wrong with an error hop's limit in percent. The hosts take it as a share of the
   * incoming rows, so without those it never applies, or does at the first bad row.
   *
   * @param percent the limit with its variables resolved
   */
  public static Optional<String> percentLimitFault(@Nullable String percent, boolean hasInput) {
    return !hasInput && percent != null && percent.matches("\\+?0*[1-9]\\d*")
        ? Optional.of(MESSAGES.get("hop.percent_limit"))
        : Optional.empty();
  }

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
