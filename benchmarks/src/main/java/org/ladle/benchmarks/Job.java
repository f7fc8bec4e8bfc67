package org.ladle.benchmarks;

import static org.ladle.benchmarks.Transformation.element;
import static org.ladle.benchmarks.Transformation.value;

import java.nio.file.Path;

/** The XML of a job that runs transformations one after another. */
final class Job {
  private Job() {}

  static String xml(Path... transformations) {
    String last = "Start";
    StringBuilder entries = new StringBuilder(entry(last, "SPECIAL", value("start", "Y")));
    StringBuilder hops = new StringBuilder();
    for (Path file : transformations) {
      String name = file.getFileName().toString();
      entries.append(
          entry(
              name, "TRANS", value("specification_method", "filename") + value("filename", file)));
      hops.append(
          element(
              "hop",
              value("from", last),
              value("to", name),
              value("from_nr", 0),
              value("to_nr", 0),
              value("enabled", "Y"),
              value("evaluation", "Y"),
              value("unconditional", last.equals("Start") ? "Y" : "N")));
      last = name;
    }
    return element(
        "job",
        value("name", "benchmark"),
        element("entries", entries.toString()),
        element("hops", hops.toString()));
  }

  private static String entry(String name, String type, String settings) {
    return element(
        "entry",
        value("name", name),
        value("type", type),
        settings,
        value("draw", "Y"),
        value("nr", 0));
  }
}
