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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ladle.benchmarks.Contender.Task;

/**
 * Runs steps on {@link Versions}, between a source and a sink that cost as little as Kettle allows.
 * A Table input takes several times as long as the filter, and would be all that is measured.
 */
final class Staging {
  /** Adds the steps under test to a transformation. */
  @FunctionalInterface
  interface Steps {
    Transformation after(Transformation reader);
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
    Transformation whole = javaClass(steps.after(reader()), "End", "staging-sink.txt", "");
    List<Double> allocated = new ArrayList<>();
    allocations.put(name, new Measurement(name, rows, allocated));
    Contender.Work work =
        () -> {
          Pan.Outcome outcome = bench.pan().run(whole, heap);
          Failure.expect("the output of " + name, expected, logged(outcome, "Passed"));
          allocated.add(Double.valueOf(logged(outcome, "Allocated per row")));
          return outcome.seconds();
        };
    return new Contender(name, rows, Task.NONE, work, Task.NONE);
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
