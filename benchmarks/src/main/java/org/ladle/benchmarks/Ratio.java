package org.ladle.benchmarks;

/** A ratio within one run, and the goal for it if it has one. */
record Ratio(String name, double value, String goal, boolean met) {
  /** How many times as many rows per second the first does. */
  static Ratio speed(Measurement first, Measurement second) {
    String name = "Rows per second, %s / %s".formatted(first.name(), second.name());
    return new Ratio(name, first.rate() / second.rate(), "", true);
  }

  /** The first's cost as a multiple of the second's, whatever their rows. */
  static Ratio cost(String what, Measurement first, Measurement second) {
    String name = "%s, %s / %s".formatted(what, first.name(), second.name());
    return new Ratio(name, first.median() / second.median(), "", true);
  }

  Ratio atLeast(double bound) {
    return new Ratio(name, value, "at least " + Report.figure(bound), value >= bound);
  }

  Ratio atMost(double bound) {
    return new Ratio(name, value, "at most " + Report.figure(bound), value <= bound);
  }
}
