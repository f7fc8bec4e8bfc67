package org.ladle.assembly;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.ladle.database.TestPostgres;

/**
 * The Kettle zip's jars run every step with nothing beside them but the driver. The property {@code
 * ladle.java8} names a Java 8 to do that on; by default it is the build's own Java.
 */
public class ShippedJarsIT {
  private static final String JAVA_8 = System.getProperty("ladle.java8", "");
  private static final String LOADER = "org.ladle.incremental.LoaderStep";
  private static final String VIEWS = "org.ladle.view.ViewStep";

  private final Path folder = Hosts.folder("bare");
  private final TestPostgres database = new TestPostgres("ladle");
  private String classPath;

  @Before
  public void install() throws Exception {
    Built.KETTLE_ZIP.unzipInto(folder);
    Path driver =
        Path.of(
            org.postgresql.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    try (Stream<Path> files = Files.walk(folder)) {
      classPath =
          Stream.concat(
                  Stream.of(folder, driver), files.filter(file -> file.toString().endsWith(".jar")))
              .map(Path::toString)
              .collect(joining(File.pathSeparator));
    }
    String host = Hosts.TEST_CLASSES.resolve("BareHost.java").toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "--release",
                    "8",
                    "-proc:none",
                    "-cp",
                    classPath,
                    "-d",
                    folder.toString(),
                    host))
        .isZero();
    database.execute(
        """
        CREATE TABLE source (id int PRIMARY KEY, v text, ts timestamp);
        CREATE TABLE target (LIKE source INCLUDING ALL);
        INSERT INTO source SELECT i, repeat('ä', 500), timestamp '2024-03-31 02:30:00.000001' + i * interval '1 s'
        FROM generate_series(1, 5000) i
        """);
  }

  @After
  public void dropDatabase() {
    database.close();
  }

  @Test
  public void inputFilterAndLoaderRun() throws Exception {
    String log =
        run(
            "org.ladle.incremental.InputStep",
            OnAHost.FROM_SOURCE + OnAHost.INTO_TARGET,
            "org.ladle.dedup.FilterStep",
            OnAHost.BY_ID
                + "<timestamp_field>ts</timestamp_field><input_order>unsorted</input_order><memory_mb>1</memory_mb>",
            LOADER,
            OnAHost.FROM_STREAM);
    assertThat(log).contains("MB of temporary data");
    assertMirrors("target");

    change();
    // Another load takes over, which would not delete the stream's rows.
    database.execute("DELETE FROM ladle_runs");
    run(
        LOADER,
        OnAHost.FROM_SOURCE + OnAHost.INTO_TARGET + "<scenario>insert_update_delete</scenario>");
    assertMirrors("target");
  }

  @Test
  public void viewLoaderRuns() throws Exception {
    String group =
        """
        <connection>ladle</connection><group_name>g</group_name>
        <sources><source><name>s</name><connection>ladle</connection></source></sources>
        <views><view><name>joined</name>
        <sql>SELECT a.id, b.v, b.ts FROM s.source a JOIN s.details b ON b.id = a.id</sql></view></views>
        """;
    database.execute("CREATE TABLE details AS TABLE source");
    run(VIEWS, group + "<operation>install</operation>");
    database.execute("DELETE FROM source WHERE id < 10");
    run(VIEWS, group + "<operation>maintain</operation>");
    assertMirrors("joined");
  }

  private void change() {
    database.execute(
        "DELETE FROM source WHERE id < 10; UPDATE source SET v = 'new', ts = '2024-05-01' WHERE id < 20");
  }

  private void assertMirrors(String table) {
    assertThat(database.rows("SELECT id, v, ts FROM " + table + " ORDER BY id"))
        .isEqualTo(database.rows("TABLE source ORDER BY id"));
  }

  private String run(String... steps) throws IOException, InterruptedException {
    Path java = Path.of(JAVA_8.isEmpty() ? System.getProperty("java.home") : JAVA_8, "bin", "java");
    String url =
        "jdbc:postgresql://127.0.0.1:%d/%s?user=postgres"
            .formatted(database.port(), database.database());
    List<String> command =
        new ArrayList<>(List.of(java.toString(), "-cp", classPath, "BareHost", url));
    command.addAll(List.of(steps));
    String log = Hosts.succeeded(new Run(new ProcessBuilder(command), folder).await());
    assertThat(log).contains(JAVA_8.isEmpty() ? "Java " : "Java 1.8");
    return log;
  }
}
