package org.ladle.benchmarks;

import java.util.List;

/** The result of one scenario. */
record Comparison(String title, Unit unit, List<Measurement> measurements, List<Ratio> ratios) {
  /** What is compared, and so drawn. */
  enum Unit {
    ROWS_PER_SECOND("rows/s", "s"),
    SECONDS("s", "s"),
    KILOBYTES("kB", "kB");

    final String label;
    final String costLabel;

    Unit(String label, String costLabel) {
      this.label = label;
      this.costLabel = costLabel;
    }

    double of(Measurement measurement) {
      return this == ROWS_PER_SECOND ? measurement.rate() : measurement.median();
    }
  }

  static Comparison ofSpeed(String title, List<Measurement> measurements, Ratio... ratios) {
    return new Comparison(title, Unit.ROWS_PER_SECOND, measurements, List.of(ratios));
  }
}
