package org.ladle.assembly;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** Pan and Kitchen of a PDI, with a Kettle home of their own that holds the plugin. */
final class Pdi implements Host {
  private static final boolean WINDOWS = File.separatorChar == '\\';

  private final Path installation;
  private final Path kettleHome;

  Pdi(Path installation, Path kettleHome) throws IOException {
    this.installation = installation;
    this.kettleHome = kettleHome;
    if (!Files.isRegularFile(script("Pan"))) {
      throw new IOException(
          "PDI_HOME is %s, but there is no %s. Set it to PDI's data-integration folder, or unset it."
              .formatted(installation, script("Pan")));
    }
    Built.KETTLE_ZIP.unzipInto(kettleHome.resolve(".kettle/plugins"));
    // Otherwise Kettle makes its metastore in the user's home, which may not be writable.
    Properties variables = new Properties();
    variables.setProperty("PENTAHO_METASTORE_FOLDER", kettleHome.toString());
    try (OutputStream out =
        Files.newOutputStream(kettleHome.resolve(".kettle/kettle.properties"))) {
      variables.store(out, null);
    }
  }

  /** The folder that PDI_HOME names, if it is set. */
  static Optional<Path> installation() {
    return Optional.ofNullable(System.getenv("PDI_HOME"))
        .filter(home -> !home.isBlank())
        .map(home -> Path.of(home).toAbsolutePath());
  }

  @Override
  public String name() {
    return "Pan";
  }

  @Override
  public Path sample(String name) {
    return kettleHome.resolve(".kettle/plugins/ladle/samples").resolve(name);
  }

  @Override
  public Run start(Path file, Map<String, String> parameters, String... javaOptions)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(script(file.toString().endsWith(".kjb") ? "Kitchen" : "Pan").toString());
    command.add(option("file", file.toString()));
    command.add(option("level", "Basic"));
    parameters.forEach((name, value) -> command.add(option("param", name + "=" + value)));
    return start(command, javaOptions);
  }

  /** Starts any command in PDI's folder, with this Kettle home. */
  Run start(List<String> command, String... javaOptions) throws IOException {
    List<String> options = new ArrayList<>(JAVA_OPTIONS);
    options.addAll(List.of(javaOptions));
    ProcessBuilder process = new ProcessBuilder(command).directory(installation.toFile());
    process.environment().put("KETTLE_HOME", kettleHome.toString());
    process.environment().put("PENTAHO_DI_JAVA_OPTIONS", String.join(" ", options));
    return new Run(process, kettleHome);
  }

  private Path script(String tool) {
    return installation.resolve(WINDOWS ? tool + ".bat" : tool.toLowerCase(Locale.ROOT) + ".sh");
  }

  /** A batch file would split an argument at an equals sign outside quotes. */
  private static String option(String name, String value) {
    return WINDOWS ? "\"/" + name + ":" + value + "\"" : "-" + name + ":" + value;
  }
}
