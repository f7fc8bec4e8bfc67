package org.ladle.benchmarks;

import java.util.List;

/** What each run of one contender cost. */
record Measurement(String name, long rows, List<Double> costs) {
  double median() {
    List<Double> sorted = costs.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  double lowest() {
    return costs.stream().mapToDouble(cost -> cost).min().orElseThrow();
  }

  double highest() {
    return costs.stream().mapToDouble(cost -> cost).max().orElseThrow();
  }

  /** Rows per unit of cost. */
  double rate() {
    return rows / median();
  }
}
