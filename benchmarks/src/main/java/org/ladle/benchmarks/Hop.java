package org.ladle.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.ladle.assembly.EmbeddedHop;

/** The demo's embedded Hop with the plugin's zip, started and timed as {@link Pan} is. */
final class Hop {
  private static final String CONNECTION =
      """
      {"name": "%s", "rdbms": {"POSTGRESQL": {"pluginId": "POSTGRESQL", "accessType": 0,
        "hostname": "127.0.0.1", "port": "%d", "databaseName": "%s", "username": "postgres",
        "attributes": {"SUPPORTS_BOOLEAN_DATA_TYPE": "Y", "SUPPORTS_TIMESTAMP_DATA_TYPE": "Y"}}}}
      """;

  private final Path home;
  private final EmbeddedHop hop;

  /** Installs it below a folder that the caller removes. */
  Hop(Path folder) throws IOException {
    home = Files.createTempDirectory(folder, "hop");
    hop = new EmbeddedHop(home);
  }

  void connection(String name, Database database) throws IOException {
    Files.writeString(
        hop.metadata().resolve("rdbms/" + name + ".json"),
        CONNECTION.formatted(name, database.port(), database.name()));
  }

  /** Runs a transformation as a pipeline in a new JVM. */
  Pan.Outcome run(Transformation transformation, String heap)
      throws IOException, InterruptedException {
    Path file = Files.writeString(home.resolve("benchmark.hpl"), transformation.pipelineXml());
    // Hop's line "Execution finished" races with the exit, and is sometimes missing.
    return Pan.time(
        "Hop",
        hop.command(file, Pan.javaOptions(heap)),
        " - Execution started for pipeline ",
        "HopRun exit.");
  }
}
