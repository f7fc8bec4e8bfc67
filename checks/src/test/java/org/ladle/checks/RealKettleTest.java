package org.ladle.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.tools.ToolProvider;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/**
 * Runs the tests of src/test/pdi, which drive Kettle's own engine. They are compiled here, against
 * the jars of PDI_HOME, since the build has only signatures.
 */
public class RealKettleTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void adapterPassesItsTestsInKettlesEngine() throws Exception {
    List<String> entries = new ArrayList<>();
    Project.pdiJars("the tests in Kettle's engine").forEach(jar -> entries.add(jar.toString()));
    String own =
        System.getProperty("surefire.test.class.path", System.getProperty("java.class.path"));
    Arrays.stream(own.split(File.pathSeparator))
        .filter(entry -> !entry.contains("kettle-api"))
        .forEach(entries::add);
    entries.add(Path.of(System.getenv("PDI_HOME"), "classes").toString());
    entries.add(folder.newFolder("classes").toString());
    String classPath = String.join(File.pathSeparator, entries);
    List<Path> sources = Project.files(Path.of("src/test/pdi"), ".java");

    List<String> options =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-cp",
                classPath,
                "-d",
                entries.get(entries.size() - 1)));
    sources.forEach(source -> options.add(source.toString()));
    var faults = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, faults, faults, options.toArray(String[]::new));
    assertThat(status).as(faults.toString()).isZero();

    Path log = Path.of("target", "real-kettle.log");
    ProcessBuilder builder =
        new ProcessBuilder(command(sources)).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.directory(folder.getRoot()).environment().put("CLASSPATH", classPath);
    Process tests = builder.start();
    try {
      assertThat(tests.waitFor(15, TimeUnit.MINUTES)).as("ended; see %s", log).isTrue();
    } finally {
      tests.destroy();
    }
    String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    String result = output.substring(Math.max(0, output.lastIndexOf("Time: ")));
    assertThat(tests.exitValue()).as(result).isZero();
    System.out.println("In Kettle's engine: " + result.strip().replace('\n', ' '));
  }

  private List<String> command(List<Path> sources) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-DKETTLE_HOME=" + folder.newFolder("home"),
                "-DKETTLE_PLUGIN_BASE_FOLDERS=" + folder.newFolder("plugins"),
                "-DKETTLE_PLUGIN_CLASSES=" + String.join(",", Project.metaClasses()),
                "-Dladle.released=" + Project.RELEASED,
                "org.junit.runner.JUnitCore"));
    sources.stream()
        .map(source -> source.getFileName().toString())
        .filter(name -> name.endsWith("Test.java"))
        .forEach(name -> command.add("org.ladle.checks.pdi." + name.replace(".java", "")));
    return command;
  }
}
