package org.ladle.assembly;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;
import org.ladle.assembly.Run.Outcome;
import org.ladle.database.TestPostgres;

/** A database with the tables {@code source} and {@code target}, and a host to run flows on. */
public abstract class OnAHost {
  static final String FROM_SOURCE =
      "<source_connection>ladle</source_connection><source_table>source</source_table>";
  static final String INTO_TARGET =
      "<connection>ladle</connection><table>target</table><timestamp_field>ts</timestamp_field>";
  static final String BY_ID = "<keys><key><name>id</name></key></keys>";
  static final String FROM_STREAM = "<source_kind>stream</source_kind>" + BY_ID + INTO_TARGET;
  static final String TS = "ts:Date:yyyy-MM-dd HH:mm";
  static final String MIRROR =
      "<scenario>insert_update_delete</scenario><stream_is_complete>Y</stream_is_complete>";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  final Runner runner;
  TestPostgres database;

  OnAHost(Runner runner) {
    this.runner = runner;
  }

  @Before
  public void createTables() throws IOException {
    if (runner == Runner.KETTLE) {
      Hosts.pdi();
    }
    database = new TestPostgres("ladle");
    database.execute(
        """
        CREATE TABLE source (id int PRIMARY KEY, v text, ts timestamp);
        CREATE TABLE target (LIKE source INCLUDING ALL)
        """);
  }

  @After
  public void dropDatabase() {
    if (database != null) {
      database.close();
    }
  }

  static Flow tableLoad(String moreSettings) {
    return new Flow().then("load", Flow.LOADER, FROM_SOURCE + INTO_TARGET + moreSettings);
  }

  /** The Input and a loader of the same target, with a step between them. */
  static Flow streamLoad(String inputSettings, String loaderSettings) {
    return new Flow()
        .then("read", Flow.INPUT, FROM_SOURCE + INTO_TARGET + inputSettings)
        .then("between", "Dummy", "")
        .then("load", Flow.LOADER, FROM_STREAM + loaderSettings);
  }

  Run start(Flow flow, String... javaOptions) throws IOException {
    return runner.start(flow, Hosts.parameters(database), javaOptions);
  }

  Outcome run(Flow flow, String... javaOptions) throws IOException, InterruptedException {
    return start(flow, javaOptions).await();
  }

  /** The log of a run that must go well. */
  String succeeds(Flow flow, String... javaOptions) throws IOException, InterruptedException {
    return Hosts.succeeded(run(flow, javaOptions));
  }

  /** The log of a run that must end with an exit code other than 0. */
  String fails(Flow flow) throws IOException, InterruptedException {
    return Hosts.failed(run(flow));
  }

  Path file(String name) {
    return folder.getRoot().toPath().resolve(name);
  }

  Path lines(String... lines) throws IOException {
    return Files.write(folder.newFile().toPath(), List.of(lines));
  }

  List<String> written(String name) throws IOException {
    return Files.exists(file(name)) ? Files.readAllLines(file(name)) : List.of();
  }

  /** One field of the only row in a file. */
  String written(String name, String field) throws IOException {
    List<String> lines = written(name);
    return lines.get(1).split("\\|", -1)[List.of(lines.get(0).split("\\|")).indexOf(field)].trim();
  }

  List<String> target() {
    return database.rows("SELECT id, v FROM target ORDER BY id");
  }

  /** How many rows only one of the two tables has. */
  long differences() {
    return Long.parseLong(
        database.value(
            """
            SELECT count(*) FROM ((TABLE source EXCEPT ALL TABLE target)
              UNION ALL (TABLE target EXCEPT ALL TABLE source)) d
            """));
  }

  /** A step's counters as the host logs them, such as "I=0, O=0, R=3, W=2, U=0, E=0". */
  static String counters(String log, String step) {
    Matcher line = Pattern.compile(Pattern.quote(step) + "\\.0 - .*\\((I=.*)\\)").matcher(log);
    return line.find() ? line.group(1) : "none in:\n" + log;
  }
}
