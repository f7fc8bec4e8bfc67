package org.ladle.benchmarks;

import static org.ladle.benchmarks.Transformation.element;
import static org.ladle.benchmarks.Transformation.value;

import java.sql.SQLException;
import java.util.List;

/** The filter, keeping the newest row of each key. */
final class FilterScenarios {
  private static final long ROWS = 3_000_000;

  private FilterScenarios() {}

  /** Nine rows in ten are kept, so the filter saves the step after it little work. */
  static Comparison sorted(Bench bench) throws Exception {
    long rows = bench.rows(ROWS);
    Staging data = new Staging(bench, rows, rows * 5, true);
    List<Measurement> results =
        bench.measure(
            data.contender("Ladle", filter("sorted"), Staging.NEWEST, bench.heap()),
            data.contender("Dummy", FilterScenarios::dummy, Staging.ALL, bench.heap()));
    return Comparison.ofSpeed(
        "Filter, sorted, order check on",
        results,
        Ratio.speed(results.get(0), results.get(1)).atLeast(0.9));
  }

  static Comparison unsorted(Bench bench) throws Exception {
    Staging data = shuffled(bench, bench.rows(ROWS));
    Staging.Steps stock = FilterScenarios::sortAndUnique;
    List<Measurement> results =
        bench.measure(
            data.contender("Ladle", filter("unsorted"), Staging.NEWEST, bench.heap()),
            data.contender("Sort rows + Unique rows", stock, Staging.NEWEST, bench.heap()),
            data.contender("only reading", reader -> reader, Staging.ALL, bench.heap()));
    return Comparison.ofSpeed(
        "Filter, unsorted",
        results,
        Ratio.speed(results.get(0), results.get(1)).atLeast(2.5),
        Ratio.speed(results.get(0), results.get(2)));
  }

  static Comparison growth(Bench bench) throws Exception {
    return bench.growth(
        "Filter, unsorted",
        ROWS,
        (name, rows, heap) ->
            shuffled(bench, rows).contender(name, filter("unsorted"), Staging.NEWEST, heap));
  }

  private static Staging shuffled(Bench bench, long rows) throws SQLException {
    return new Staging(bench, rows, rows / 3, false);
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

  /** Sort rows as Spoon makes it: a million rows in memory, and no compression. */
  private static Transformation sortAndUnique(Transformation reader) {
    return reader
        .then(
            "Sort",
            "SortRows",
            value("directory", "%%java.io.tmpdir%%"),
            value("prefix", "out"),
            value("sort_size", 1_000_000),
            element("fields", sortBy("id", "Y"), sortBy("updatedate", "N"), sortBy("row_id", "N")))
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
