package org.ladle.benchmarks;

import static org.ladle.benchmarks.Transformation.element;
import static org.ladle.benchmarks.Transformation.value;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.ladle.benchmarks.Contender.Task;

/** A staging table with several versions of a key, and the rows that a filter must keep of it. */
final class Staging {
  /** Adds the steps under test to a transformation. */
  @FunctionalInterface
  interface Steps {
    Transformation after(Transformation reader);
  }

  static final String ALL = "SELECT row_id FROM staging";
  static final String NEWEST =
      """
      SELECT row_id FROM (
        SELECT row_id,
          row_number() OVER (PARTITION BY id ORDER BY updatedate DESC, row_id DESC) AS place
        FROM staging) ranked
      WHERE place = 1""";

  private final Bench bench;
  private final long rows;
  private final Database database;

  /**
   * Keys and times are scrambled by hashes. The times are whole seconds out of few, so that the row
   * id has ties to break, and Sort rows loses nothing when it spills.
   */
  Staging(Bench bench, long rows, long keys, boolean sorted) throws SQLException {
    this.bench = bench;
    this.rows = rows;
    database = bench.server().newDatabase();
    database.execute(
        "SET work_mem = '256MB'",
        """
        CREATE TABLE staging AS
        SELECT row_id, abs(hashint8extended(row_id, 1) %% %d) AS id,
          'First ' || row_id %% 5003 AS firstname, 'Last ' || row_id %% 70001 AS lastname,
          (18 + row_id %% 70)::integer AS age,
          timestamp '2020-01-01' + hashint8(row_id) %% 50 * interval '1 s' AS updatedate
        FROM (SELECT generate_series(1, %d)::bigint AS row_id) ids %s"""
            .formatted(keys, rows, sorted ? "ORDER BY id, updatedate DESC, row_id DESC" : ""),
        "VACUUM ANALYZE");
  }

  /**
   * Steps between a Table input and a Dummy. Each timed run must pass the right number of rows; one
   * more run, here, writes their ids to a file and must pass exactly the expected ones.
   */
  Contender contender(String name, Steps steps, String expectedIds, String heap) throws Exception {
    database.execute(
        "SET work_mem = '256MB'",
        "DROP TABLE IF EXISTS expected, passed",
        "CREATE UNLOGGED TABLE expected AS " + expectedIds,
        "CREATE UNLOGGED TABLE passed (row_id bigint)");
    Path file = bench.pan().file("passed.txt");
    Files.deleteIfExists(file);
    bench.pan().run(writingIds(steps.after(reader()), file), heap);
    Psql.pipe(Psql.on(database, "COPY passed FROM STDIN").redirectInput(file.toFile()));
    Failure.expect(
        "the output of " + name,
        database.checksum("TABLE expected"),
        database.checksum("TABLE passed"));

    long count = Long.parseLong(database.value("SELECT count(*) FROM expected"));
    Contender.Work work =
        () -> {
          Pan.Outcome outcome = bench.pan().run(steps.after(reader()).then("End", "Dummy"), heap);
          Failure.expect("the number of rows from " + name, count, outcome.rowsRead("End"));
          return outcome.seconds();
        };
    return new Contender(name, rows, Task.NONE, work, Task.NONE);
  }

  private Transformation reader() {
    return new Transformation()
        .connection("source", database)
        .query("Read", "source", "SELECT * FROM staging");
  }

  private static Transformation writingIds(Transformation steps, Path file) {
    return steps.then(
        "Write",
        "TextFileOutput",
        value("separator", ";"),
        value("header", "N"),
        value("format", "UNIX"),
        element("file", value("name", file)),
        element(
            "fields",
            element(
                "field", value("name", "row_id"), value("type", "Integer"), value("format", "0"))));
  }
}
