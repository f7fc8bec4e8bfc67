package org.ladle.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.ladle.benchmarks.Transformation.value;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.ladle.benchmarks.Comparison.Unit;

/** The results so far, as Markdown tables and a chart. */
final class Report {
  private final Options options;
  private final String heading;
  private final List<Comparison> comparisons = new ArrayList<>();

  Report(Options options, String postgresVersion) {
    this.options = options;
    this.heading =
        "%d cores, %s %s, PostgreSQL %s; size %s, median of %d%s"
            .formatted(
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                postgresVersion,
                figure(options.size()),
                options.runs(),
                options.isTrial() ? "; a trial, so goals are not judged" : "");
  }

  String heading() {
    return heading;
  }

  /** Writes the files anew with one more result, and gives that result's tables. */
  String add(Comparison comparison) throws IOException {
    comparisons.add(comparison);
    Files.createDirectories(options.out());
    Files.writeString(
        options.out().resolve("results.md"),
        heading + "\n" + comparisons.stream().map(this::tables).collect(joining()));
    Files.writeString(options.out().resolve("results.svg"), Chart.svg(heading, comparisons));
    return tables(comparison);
  }

  private String tables(Comparison comparison) {
    Unit unit = comparison.unit();
    boolean rates = unit == Unit.ROWS_PER_SECOND;
    StringBuilder text = new StringBuilder("\n### " + comparison.title() + "\n\n");
    text.append("| | Rows | Median, %s | Range |".formatted(unit.costLabel));
    text.append(rates ? " Rows/s |\n|---|--:|--:|--:|--:|\n" : "\n|---|--:|--:|--:|\n");
    for (Measurement one : comparison.measurements()) {
      text.append("| %s | %,d | %s |".formatted(one.name(), one.rows(), figure(one.median())));
      text.append(" %s to %s |".formatted(figure(one.lowest()), figure(one.highest())));
      text.append(rates ? " " + figure(one.rate()) + " |\n" : "\n");
    }
    text.append("\n| Ratio | | Goal |\n|---|--:|---|\n");
    for (Ratio ratio : comparison.ratios()) {
      boolean judged = !options.isTrial() && !ratio.goal().isEmpty();
      String verdict = !judged ? "" : ratio.met() ? ": met" : ": MISSED";
      text.append(
          "| %s | %s | %s |\n"
              .formatted(ratio.name(), figure(ratio.value()), ratio.goal() + verdict));
    }
    return text.toString();
  }

  /** Three significant digits, in groups. */
  static String figure(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros();
    return value < 1000 ? rounded.toPlainString() : "%,d".formatted(rounded.longValue());
  }
}
