package org.ladle.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Pan of the PDI that PDI_HOME names, with a Kettle home of its own that holds the plugin. */
final class Pan implements AutoCloseable {
  /** A transformation that ended without an error. */
  record Outcome(double seconds, String log) {}

  private final Path script;
  private final Path home;

  Pan(Path zip) throws IOException {
    String pdi = System.getenv().getOrDefault("PDI_HOME", "");
    script = Path.of(pdi, "pan.sh").toAbsolutePath();
    if (pdi.isBlank() || !Files.isRegularFile(script)) {
      throw new Failure("Set PDI_HOME to the folder that holds pan.sh. It is \"" + pdi + "\".");
    }
    if (!Files.isRegularFile(zip)) {
      throw new Failure("There is no " + zip + ". Start the benchmarks with benchmarks/run.");
    }
    home = Files.createTempDirectory("ladle-benchmarks");
    Path plugins = Files.createDirectories(home.resolve(".kettle")).resolve("plugins");
    try (FileSystem archive = FileSystems.newFileSystem(zip);
        Stream<Path> entries = Files.walk(archive.getPath(""))) {
      for (Path entry : entries.toList()) {
        Files.copy(entry, plugins.resolve(entry.toString()));
      }
    }
  }

  /** A place for a file that lasts as long as the benchmarks. */
  Path file(String name) {
    return home.resolve(name);
  }

  /** Loads the JDBC drivers of PDI's lib. */
  URLClassLoader drivers() throws IOException {
    List<URL> jars = new ArrayList<>();
    try (Stream<Path> files = Files.list(script.resolveSibling("lib"))) {
      for (Path file : files.toList()) {
        jars.add(file.toUri().toURL());
      }
    }
    return new URLClassLoader(jars.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
  }

  /** Runs a transformation in a new JVM. */
  Outcome run(Transformation transformation, String heap) throws IOException, InterruptedException {
    return launch(script, Files.writeString(file("benchmark.ktr"), transformation.xml()), heap);
  }

  /** Runs two transformations in one job of a new Kitchen, and times the second. */
  Outcome runSecond(Transformation first, Transformation second, String heap)
      throws IOException, InterruptedException {
    Path job =
        Files.writeString(
            file("benchmark.kjb"),
            Job.xml(
                Files.writeString(file("first.ktr"), first.xml()),
                Files.writeString(file("second.ktr"), second.xml())));
    return launch(script.resolveSibling("kitchen.sh"), job, heap);
  }

  private Outcome launch(Path program, Path file, String heap)
      throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(program.toString(), "-file=" + file, "-level=Basic", "-norep");
    command.environment().keySet().removeIf(name -> name.startsWith("KETTLE_"));
    command.environment().put("KETTLE_HOME", home.toString());
    command.environment().put("PENTAHO_DI_JAVA_OPTIONS", String.join(" ", javaOptions(heap)));
    return time("Pan", command, " - Dispatching started for ", " - Finished!");
  }

  static List<String> javaOptions(String heap) {
    return List.of(
        "-Xms" + heap,
        "-Xmx" + heap,
        "-XX:+ExitOnOutOfMemoryError",
        "-Duser.timezone=UTC",
        "-Duser.language=en",
        "-Duser.country=US");
  }

  /**
   * A host's log has only whole seconds, so the time is taken as two of its lines arrive: one
   * before the last transformation's steps are made, one after all has ended.
   */
  static Outcome time(String host, ProcessBuilder command, String started, String finished)
      throws IOException, InterruptedException {
    Process process = command.redirectErrorStream(true).start();
    process.getOutputStream().close();
    StringBuilder log = new StringBuilder();
    long start = 0;
    long end = 0;
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.contains(started)) {
          start = System.nanoTime();
        } else if (line.endsWith(finished)) {
          end = System.nanoTime();
        }
        log.append(line).append('\n');
      }
    }
    if (process.waitFor() != 0 || start == 0 || end == 0) {
      throw new Failure(
          host + " did not finish; its exit code is " + process.exitValue() + ":\n" + log);
    }
    return new Outcome((end - start) / 1e9, log.toString());
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
