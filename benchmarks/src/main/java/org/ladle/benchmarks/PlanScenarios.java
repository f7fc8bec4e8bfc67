package org.ladle.benchmarks;

import static org.ladle.benchmarks.Transformation.value;

import java.sql.SQLException;

/** A delta with a delete, where the planner is tempted to compare each row with each. */
final class PlanScenarios {
  private static final long ROWS = 50_000;
  private static final String DELETES = value("scenario", "insert_update_delete");
  private static final String NO_KEY = "ALTER TABLE customers DROP CONSTRAINT customers_pkey";

  @FunctionalInterface
  private interface Trap {
    void set(Customers data) throws SQLException;
  }

  private PlanScenarios() {}

  static Comparison nullKey(Bench bench) throws Exception {
    String[] nullable = {
      NO_KEY,
      "ALTER TABLE customers ALTER id DROP NOT NULL, ADD UNIQUE (id)",
      "UPDATE customers SET id = NULL WHERE id = 2"
    };
    return growth(
        bench,
        "Delta with a NULL key",
        data -> {
          data.changeSource(nullable);
          data.changeTarget(nullable);
        });
  }

  static Comparison noIndex(Bench bench) throws Exception {
    return growth(
        bench,
        "Delta into a target without an index",
        data -> data.changeTarget(NO_KEY, "DROP INDEX customers_updatedate_idx"));
  }

  static Comparison staleStatistics(Bench bench) throws Exception {
    return growth(
        bench,
        "Delta into a target that seems empty",
        data ->
            data.changeTarget(
                "CREATE TABLE kept AS TABLE customers; DELETE FROM customers",
                "VACUUM (TRUNCATE off, ANALYZE) customers",
                "INSERT INTO customers TABLE kept; DROP TABLE kept"));
  }

  private static Comparison growth(Bench bench, String title, Trap trap) throws Exception {
    return bench.growth(
        title,
        ROWS,
        (name, rows, heap) -> {
          Customers data = new Customers(bench, rows);
          data.loadOnce(DELETES);
          data.changeHalf();
          data.changeSource("DELETE FROM customers WHERE id = 1");
          trap.set(data);
          return data.inPan(name, data.loader(DELETES), heap);
        });
  }
}
