package org.ladle.assembly;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Hop's own command line on the jars from Maven Central. Its folder is laid out as a Hop
 * installation is, so the plugin, the database type and the driver are found and loaded as there.
 */
public final class EmbeddedHop implements Host {
  private static final String SAMPLES = "config/projects/samples";
  private static final String RUN_CONFIGURATION =
      """
      {"name": "%s", "defaultSelection": %s, "engineRunConfiguration": {"Local": {
        "rowset_size": "10000", "transactional": %s}}}
      """;

  private final Path home;
  private final List<String> classPath = new ArrayList<>();

  /** Transforms in the folders of classes count as built into Hop. */
  public EmbeddedHop(Path home, Path... classFolders) throws IOException {
    this.home = home;
    Built.HOP_ZIP.unzipInto(home);
    copy(Built.OWN_JAR.path(), "plugins/databases/postgresql");
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      String name = new File(entry).getName();
      if (name.startsWith("postgresql-")) {
        copy(Path.of(entry), "lib/jdbc");
      } else if (name.endsWith(".jar") && !name.startsWith("ladle-")) {
        classPath.add(entry);
      }
    }
    Stream.of(classFolders).map(Path::toString).forEach(classPath::add);
    Path configurations = metadata().resolve("pipeline-run-configuration");
    Files.createDirectories(configurations);
    Files.writeString(
        configurations.resolve("local.json"), RUN_CONFIGURATION.formatted("local", true, false));
    Files.writeString(
        configurations.resolve("transactional.json"),
        RUN_CONFIGURATION.formatted("transactional", false, true));
  }

  private void copy(Path file, String folder) throws IOException {
    Files.copy(file, Files.createDirectories(home.resolve(folder)).resolve(file.getFileName()));
  }

  /** The folder of connections and run configurations. */
  public Path metadata() {
    return home.resolve(SAMPLES + "/metadata");
  }

  @Override
  public String name() {
    return "embedded Hop";
  }

  @Override
  public Path sample(String name) {
    return home.resolve(SAMPLES + "/ladle").resolve(name.replaceFirst("\\.ktr$", ".hpl"));
  }

  @Override
  public Run start(Path file, Map<String, String> parameters, String... javaOptions)
      throws IOException {
    return start("local", file, parameters, javaOptions);
  }

  Run start(String configuration, Path file, Map<String, String> parameters, String... javaOptions)
      throws IOException {
    List<String> arguments = hopRun(configuration, file, List.of(javaOptions));
    arguments.add("--parameters-separator=\\x00");
    parameters.forEach((name, value) -> arguments.addAll(List.of("-p", name + "=" + value)));
    return java(arguments);
  }

  /** The command for a pipeline with only these options, so not tuned for a short run. */
  public ProcessBuilder command(Path file, List<String> javaOptions) {
    return jvm(hopRun("local", file, javaOptions));
  }

  private static List<String> hopRun(String configuration, Path file, List<String> javaOptions) {
    List<String> arguments = new ArrayList<>(javaOptions);
    arguments.addAll(List.of("org.apache.hop.run.HopRun", "-r", configuration, "-f", "" + file));
    return arguments;
  }

  /** Starts a JVM in this Hop's folder, with Hop on its class path. */
  Run java(List<String> arguments) throws IOException {
    return new Run(jvm(Stream.concat(JAVA_OPTIONS.stream(), arguments.stream()).toList()), home);
  }

  private ProcessBuilder jvm(List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(JAVA);
    command.add("-DHOP_METADATA_FOLDER=" + metadata());
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(arguments);
    return new ProcessBuilder(command).directory(home.toFile());
  }
}
