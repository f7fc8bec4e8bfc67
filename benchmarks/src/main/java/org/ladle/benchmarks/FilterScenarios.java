package org.ladle.benchmarks;

import static org.ladle.benchmarks.Transformation.element;
import static org.ladle.benchmarks.Transformation.value;

import java.util.List;

/** The filter, keeping the newest row of each key. */
final class FilterScenarios {
  private static final long ROWS = 3_000_000;

  /** Sorted rows pass so quickly that fewer would measure the start of the steps. */
  private static final long SORTED_ROWS = 10_000_000;

  private FilterScenarios() {}

  /** Nine rows in ten are kept, so the filter saves the step after it little work. */
  static Comparison sorted(Bench bench) throws Exception {
    long rows = bench.rows(SORTED_ROWS);
    Versions versions = Versions.sorted(rows, rows * 5);
    Staging data = new Staging(bench, versions);
    List<Measurement> results =
        bench.measure(
            data.contender("Ladle", filter("sorted"), versions.newest(), bench.heap()),
            data.contender("Dummy", FilterScenarios::dummy, versions.all(), bench.heap()));
    return Comparison.ofSpeed(
        "Filter, sorted, order check on",
        results,
        Ratio.speed(results.get(0), results.get(1)).atLeast(0.9),
        allocation(data, results.get(0)),
        allocation(data, results.get(1)));
  }

  private static Ratio allocation(Staging data, Measurement contender) {
    String name = "Bytes allocated per row, with Kettle's hops, " + contender.name();
    return new Ratio(name, data.allocatedPerRow(contender), "", true);
  }

  /** Sort rows runs as Spoon makes it, and with all rows in memory. The goal holds for both. */
  static Comparison unsorted(Bench bench) throws Exception {
    long rows = bench.rows(ROWS);
    Versions versions = shuffled(rows);
    Staging data = new Staging(bench, versions);
    String newest = versions.newest();
    String stock = "Sort rows + Unique rows";
    List<Measurement> results =
        bench.measure(
            data.contender("Ladle", filter("unsorted"), newest, bench.heap()),
            data.contender(stock, sortAndUnique(1_000_000), newest, bench.heap()),
            data.contender(stock + ", in memory", sortAndUnique(rows + 1), newest, bench.heap()));
    return Comparison.ofSpeed(
        "Filter, unsorted",
        results,
        Ratio.speed(results.get(0), results.get(1)).atLeast(2.5),
        Ratio.speed(results.get(0), results.get(2)).atLeast(2.5));
  }

  /** Both kinds of input as users have them: from a Table input. */
  static Comparison behindTableInput(Bench bench) throws Exception {
    long rows = bench.rows(ROWS);
    Versions sorted = Versions.sorted(rows, rows * 5);
    Versions shuffled = shuffled(rows);
    Staging.FromTable inOrder = Staging.inTable(bench, sorted);
    Staging.FromTable inNoOrder = Staging.inTable(bench, shuffled);
    List<Measurement> results =
        bench.measure(
            inOrder.contender("Ladle, sorted", filter("sorted"), sorted.newest()),
            inOrder.contender("Dummy", FilterScenarios::dummy, sorted.all()),
            inNoOrder.contender("Ladle, unsorted", filter("unsorted"), shuffled.newest()),
            inNoOrder.contender(
                "Sort rows + Unique rows", sortAndUnique(1_000_000), shuffled.newest()));
    return Comparison.ofSpeed(
        "Filter behind a Table input",
        results,
        Ratio.speed(results.get(0), results.get(1)).atLeast(0.9),
        Ratio.speed(results.get(2), results.get(3)).atLeast(2.5));
  }

  static Comparison growth(Bench bench) throws Exception {
    return bench.growth(
        "Filter, unsorted",
        ROWS,
        (name, rows, heap) -> {
          Versions versions = shuffled(rows);
          return new Staging(bench, versions)
              .contender(name, filter("unsorted"), versions.newest(), heap);
        });
  }

  private static Versions shuffled(long rows) {
    return Versions.shuffled(rows, rows / 3);
  }

  private static Staging.Steps filter(String inputOrder) {
    return reader ->
        reader.then(
            "Filter",
            "SortedDuplicateFilter",
            element("keys", element("key", value("name", "id"))),
            value("timestamp_field", "updatedate"),
            element("tie_breakers", element("field", value("name", "row_id"))),
            value("input_order", inputOrder));
  }

  private static Transformation dummy(Transformation reader) {
    return reader.then("Pass", "Dummy");
  }

  private static Staging.Steps sortAndUnique(long rowsInMemory) {
    return reader ->
        reader
            .then(
                "Sort",
                "SortRows",
                value("directory", "%%java.io.tmpdir%%"),
                value("prefix", "out"),
                value("sort_size", rowsInMemory),
                element(
                    "fields", sortBy("id", "Y"), sortBy("updatedate", "N"), sortBy("row_id", "N")))
            .then("Unique", "Unique", element("fields", element("field", value("name", "id"))));
  }

  private static String sortBy(String field, String ascending) {
    return element(
        "field",
        value("name", field),
        value("ascending", ascending),
        value("case_sensitive", "Y"),
        value("collator_enabled", "N"),
        value("collator_strength", 0));
  }
}
