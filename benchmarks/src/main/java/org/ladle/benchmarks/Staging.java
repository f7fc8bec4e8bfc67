package org.ladle.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.ladle.benchmarks.Transformation.element;
import static org.ladle.benchmarks.Transformation.value;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ladle.benchmarks.Contender.Task;

/**
 * Runs steps on {@link Versions}, between a source and a sink that cost as little as Kettle allows,
 * or behind a Table input, which takes several times as long as the filter.
 */
final class Staging {
  /** Adds the steps under test to a transformation. */
  @FunctionalInterface
  interface Steps {
    Transformation after(Transformation reader);
  }

  /** Makes contenders of steps that must pass exactly the expected rows. */
  @FunctionalInterface
  interface FromTable {
    Contender contender(String name, Steps steps, String expected) throws IOException;
  }

  private final Bench bench;
  private final long rows;
  private final Path file;
  private final Map<String, Measurement> allocations = new HashMap<>();

  Staging(Bench bench, Versions versions) throws IOException {
    this.bench = bench;
    this.rows = versions.size();
    this.file = bench.pan().file("staging-" + rows);
    try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      versions.writeTo(out);
    }
  }

  /** Steps that must pass exactly the expected rows, in every run. */
  Contender contender(String name, Steps steps, String expected, String heap) throws IOException {
    Transformation whole = withSink(steps.after(reader()));
    List<Double> allocated = new ArrayList<>();
    allocations.put(name, new Measurement(name, rows, allocated));
    Contender.Work work =
        () -> {
          Pan.Outcome outcome = checked(name, bench.pan().run(whole, heap), expected);
          allocated.add(Double.valueOf(logged(outcome, "Allocated per row")));
          return outcome.seconds();
        };
    return new Contender(name, rows, Task.NONE, work, Task.NONE);
  }

  /** Puts the rows into a table, and gives the way to run steps behind a Table input of it. */
  static FromTable inTable(Bench bench, Versions versions)
      throws SQLException, IOException, InterruptedException {
    Database database = bench.server().newDatabase();
    database.execute("CREATE UNLOGGED TABLE versions (row_id bigint, id bigint, second integer)");
    Path lines = Files.writeString(bench.pan().file("versions"), versions.lines());
    Psql.pipe(Psql.on(database, "COPY versions FROM STDIN").redirectInput(lines.toFile()));
    database.execute(
        """
        CREATE UNLOGGED TABLE staging AS
        SELECT row_id, id, 'First ' || row_id % 5003 AS firstname, 'Last ' || row_id % 70001 AS lastname,
          18 + row_id % 70 AS age, timestamp '2020-01-01' + second * interval '1 s' AS updatedate
        FROM versions""",
        "VACUUM ANALYZE staging");
    return (name, steps, expected) -> {
      Transformation reader =
          new Transformation()
              .connection("source", database)
              .query("Read", "source", "SELECT * FROM staging");
      Transformation whole = withSink(steps.after(reader));
      Contender.Work work =
          () -> checked(name, bench.pan().run(whole, bench.heap()), expected).seconds();
      return new Contender(name, versions.size(), Task.NONE, work, Task.NONE);
    };
  }

  private static Transformation withSink(Transformation before) throws IOException {
    return javaClass(before, "End", "staging-sink.txt", "");
  }

  private static Pan.Outcome checked(String name, Pan.Outcome outcome, String expected) {
    Failure.expect("the output of " + name, expected, logged(outcome, "Passed"));
    return outcome;
  }

  /** The bytes per row that a contender's first step allocated, on the input's second half. */
  double allocatedPerRow(Measurement contender) {
    return Objects.requireNonNull(allocations.get(contender.name())).median();
  }

  private static String logged(Pan.Outcome outcome, String label) {
    Matcher line = Pattern.compile(" - " + label + ": (.*)").matcher(outcome.log());
    if (!line.find()) {
      throw new Failure("Pan's log has no line \"" + label + "\":\n" + outcome.log());
    }
    return line.group(1);
  }

  private Transformation reader() throws IOException {
    String fields =
        element(
            "fields",
            field("row_id", "Integer"),
            field("id", "Integer"),
            field("firstname", "String"),
            field("lastname", "String"),
            field("age", "Integer"),
            field("updatedate", "Timestamp"));
    String parameters =
        element(
            "usage_parameters",
            element(
                "usage_parameter", value("parameter_tag", "file"), value("parameter_value", file)));
    return javaClass(new Transformation(), "Read", "staging-source.txt", fields + parameters);
  }

  private static String field(String name, String type) {
    return element("field", value("field_name", name), value("field_type", type));
  }

  private static Transformation javaClass(
      Transformation before, String name, String resource, String settings) throws IOException {
    try (InputStream in = Objects.requireNonNull(Staging.class.getResourceAsStream(resource))) {
      String definition =
          element(
              "definition",
              value("class_type", "TRANSFORM_CLASS"),
              value("class_name", name),
              value("class_source", new String(in.readAllBytes(), UTF_8)));
      return before.then(
          name, "UserDefinedJavaClass", element("definitions", definition), settings);
    }
  }
}
