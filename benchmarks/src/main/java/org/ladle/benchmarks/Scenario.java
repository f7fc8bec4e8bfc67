package org.ladle.benchmarks;

/** One comparison that the command line can name. */
record Scenario(String name, Body body) {
  /** Makes the data, and measures the contenders on it. */
  @FunctionalInterface
  interface Body {
    Comparison run(Bench bench) throws Exception;
  }
}
