package org.ladle.benchmarks;

import static org.ladle.benchmarks.Transformation.element;
import static org.ladle.benchmarks.Transformation.value;

import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;

/** A delta, half updates and half inserts, into a target that has as many rows as the delta. */
final class DeltaScenarios {
  private static final long ROWS = 1_000_000;
  private static final int COMMIT = 10_000;
  static final String NEWEST = "SELECT max(updatedate) FROM customers";
  private static final String MERGE =
      """
      MERGE INTO customers t USING stage s ON t.id = s.id
      WHEN MATCHED THEN UPDATE SET
        firstname = s.firstname, lastname = s.lastname, age = s.age, updatedate = s.updatedate
      WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.firstname, s.lastname, s.age, s.updatedate)""";

  private DeltaScenarios() {}

  static Comparison delta(Bench bench) throws Exception {
    List<Measurement> results = threeWays(bench, bench.server().port(), ROWS / 10);
    return Comparison.ofSpeed(
        "Delta, half updates",
        results,
        Ratio.speed(results.get(0), results.get(2)).atLeast(15),
        Ratio.cost("Time", results.get(0), results.get(1)).atMost(1.15));
  }

  static Comparison latency(Bench bench) throws Exception {
    try (Proxy proxy = new Proxy(bench.server().port(), Duration.ofMillis(2))) {
      List<Measurement> results = threeWays(bench, proxy.port(), ROWS / 200);
      return Comparison.ofSpeed(
          "Delta with 2 ms more per round trip",
          results,
          Ratio.speed(results.get(0), results.get(2)).atLeast(100),
          Ratio.cost("Time", results.get(0), results.get(1)));
    }
  }

  static Comparison hop(Bench bench) throws Exception {
    Customers data = changed(bench, bench.rows(ROWS), bench.server().port());
    Hop hop = new Hop(bench.pan().file(""));
    hop.connection("source", data.source);
    hop.connection("target", data.target);
    List<Measurement> results =
        bench.measure(
            data.contender("Ladle in Hop", () -> hop.run(data.loader(), bench.heap()).seconds()),
            data.inPan("Ladle in Pan", data.loader(), bench.heap()));
    return Comparison.ofSpeed(
        "Delta in Hop", results, Ratio.cost("Time", results.get(0), results.get(1)));
  }

  private static List<Measurement> threeWays(Bench bench, int port, long stockRows)
      throws Exception {
    Customers all = changed(bench, bench.rows(ROWS), port);
    Customers few = changed(bench, bench.rows(stockRows), port);
    return bench.measure(
        all.inPan("Ladle", all.loader(), bench.heap()),
        all.contender("psql COPY + MERGE", () -> Psql.time(() -> copyAndMerge(all))),
        few.inPan("Insert/Update", stockRecipe(few), bench.heap()));
  }

  static Comparison stream(Bench bench) throws Exception {
    Customers data = changed(bench, bench.rows(ROWS), bench.server().port());
    String delta = " FROM customers WHERE updatedate >= " + Customers.CHANGED;
    String flag = "CASE WHEN id > %d THEN 'new' ELSE 'changed' END AS flag".formatted(data.rows);
    Transformation ladle =
        Customers.withLoader(
            data.transformation().query("Read", "source", "SELECT *" + delta),
            value("source_kind", "stream"));
    Transformation stock =
        data.transformation()
            .query("Read", "source", "SELECT *, " + flag + delta)
            .then(
                "Write",
                "SynchronizeAfterMerge",
                writeByKey("customers", evenBatches(data.rows / 2)),
                value("use_batch", "Y"),
                value("perform_lookup", "N"),
                value("operation_order_field", "flag"),
                value("order_insert", "new"),
                value("order_update", "changed"),
                value("order_delete", "deleted"));
    List<Measurement> results =
        bench.measure(
            data.inPan("Ladle", ladle, bench.heap()),
            data.inPan("Synchronize after merge", stock, bench.heap()));
    return Comparison.ofSpeed(
        "Delta from the stream", results, Ratio.speed(results.get(0), results.get(1)).atLeast(2));
  }

  /**
   * A commit size that leaves no partial batch, on which Kettle 9.5's Synchronize after merge fails
   * by sending it twice. Its batches hold one row more than the commit size.
   */
  private static int evenBatches(long rows) {
    return BigInteger.valueOf(rows).gcd(BigInteger.valueOf(COMMIT)).intValue() - 1;
  }

  static Comparison growth(Bench bench) throws Exception {
    return bench.growth(
        "Delta",
        ROWS,
        (name, rows, heap) -> {
          Customers data = changed(bench, rows, bench.server().port());
          return data.inPan(name, data.loader(), heap);
        });
  }

  private static Customers changed(Bench bench, long rows, int port) throws Exception {
    Customers data = new Customers(bench, rows, Customers.SPREAD, port);
    data.loadOnce();
    data.changeHalf();
    return data;
  }

  private static void copyAndMerge(Customers data) throws IOException, InterruptedException {
    String newest = Psql.pipe(data.psqlOnTarget(NEWEST));
    Psql.pipe(
        data.psqlOnSource(
            "COPY (%s WHERE updatedate > '%s') TO STDOUT".formatted(Customers.ALL, newest)),
        data.psqlOnTarget(stageAndMerge()));
  }

  /** The target's end of a hand-written pipe. */
  static String[] stageAndMerge() {
    return new String[] {
      "CREATE TEMPORARY TABLE stage (LIKE customers)",
      "COPY stage FROM STDIN",
      "ANALYZE stage",
      MERGE
    };
  }

  static Transformation stockRecipe(Customers data) {
    return stockRecipe(data.transformation(), "customers");
  }

  /** Takes a transformation with the connections "source" and "target", and the target's table. */
  static Transformation stockRecipe(Transformation connections, String table) {
    return connections
        .query("Newest", "target", NEWEST.replace("customers", table))
        .query("Read", "source", Customers.ALL + " WHERE updatedate > ?")
        .then("Write", "InsertUpdate", writeByKey(table, COMMIT), value("update_bypassed", "N"));
  }

  /** The settings that the two stock steps share. */
  private static String writeByKey(String table, int commit) {
    StringBuilder columns = new StringBuilder();
    for (String column : Customers.COLUMNS) {
      String update = column.equals("id") ? "N" : "Y";
      columns.append(
          element(
              "value", value("name", column), value("rename", column), value("update", update)));
    }
    return value("connection", "target")
        + value("commit", commit)
        + element(
            "lookup",
            value("table", table),
            element("key", value("name", "id"), value("field", "id"), value("condition", "=")),
            columns.toString());
  }
}
