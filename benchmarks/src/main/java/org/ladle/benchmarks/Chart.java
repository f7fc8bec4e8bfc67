package org.ladle.benchmarks;

import java.util.List;
import org.ladle.benchmarks.Comparison.Unit;

/** Horizontal bars, one panel per comparison, each on its own scale from zero. */
final class Chart {
  private static final int CHARACTER = 8;
  private static final int FIGURES = 130;
  private static final int LONGEST_BAR = 410;
  private static final int LINE = 24;

  private final StringBuilder shapes = new StringBuilder();
  private final int labels;
  private int top;

  private Chart(List<Comparison> comparisons) {
    int longestName =
        comparisons.stream()
            .flatMap(comparison -> comparison.measurements().stream())
            .mapToInt(one -> one.name().length())
            .max()
            .orElse(0);
    labels = CHARACTER * (longestName + 2);
  }

  static String svg(String heading, List<Comparison> comparisons) {
    Chart chart = new Chart(comparisons);
    comparisons.forEach(chart::panel);
    chart.top += LINE;
    chart.text(12, "font-size=\"11\"", heading);
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
        role="img" font-family="sans-serif" font-size="13" fill="#222">
        <title>Ladle's benchmarks</title>
        <rect width="%1$d" height="%2$d" fill="#fff"/>
        %3$s</svg>
        """
        .formatted(chart.labels + LONGEST_BAR + FIGURES, chart.top + LINE, chart.shapes);
  }

  private void panel(Comparison comparison) {
    Unit unit = comparison.unit();
    String better = unit == Unit.ROWS_PER_SECOND ? " (longer is better)" : " (shorter is better)";
    top += LINE / 2;
    text(12, "font-weight=\"bold\"", comparison.title() + better);
    double largest = comparison.measurements().stream().mapToDouble(unit::of).max().orElseThrow();
    for (Measurement one : comparison.measurements()) {
      top += LINE;
      long length = Math.max(1, Math.round(LONGEST_BAR * unit.of(one) / largest));
      String colour = one.name().startsWith("Ladle") ? "#1f6fb2" : "#a3a9b0";
      text(labels - 8, "text-anchor=\"end\"", one.name());
      shapes.append(
          "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"18\" fill=\"%s\"/>\n"
              .formatted(labels, top + 2, length, colour));
      text(labels + length + 6, "", Report.figure(unit.of(one)) + " " + unit.label);
    }
    top += LINE;
  }

  private void text(long x, String attributes, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
    shapes.append(
        "<text x=\"%d\" y=\"%d\" %s>%s</text>\n".formatted(x, top + 16, attributes, escaped));
  }
}
