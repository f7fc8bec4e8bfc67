package org.ladle.assembly;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real host with the real zip installed in a private folder. Each run is a process. */
interface Host {
  String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** Runs are short, so start-up counts for more than peak speed. */
  List<String> JAVA_OPTIONS =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8");

  String name();

  /** The installed file for a sample's Kettle name, such as {@code filter/key.ktr}. */
  Path sample(String name);

  /** Starts a transformation, pipeline or job from the host's command line. */
  Run start(Path file, Map<String, String> parameters, String... javaOptions) throws IOException;

  /** The parameters from which the samples take their connection. */
  static Map<String, String> connection(int port, String database, String password) {
    return Map.of(
        "DB_HOST",
        "127.0.0.1",
        "DB_PORT",
        String.valueOf(port),
        "DB_NAME",
        database,
        "DB_USER",
        "postgres",
        "DB_PASSWORD",
        password);
  }
}
