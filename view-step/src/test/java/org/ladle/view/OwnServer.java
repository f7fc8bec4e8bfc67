package org.ladle.view;

import static org.junit.Assume.assumeTrue;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.ladle.core.step.Connector;
import org.ladle.database.TestServer;

/** A PostgreSQL that a test has to itself, and so may kill. Its commits are asynchronous. */
public final class OwnServer implements Connector, AutoCloseable {
  private final String name;
  private Path data;
  private int port;
  private EmbeddedPostgres server;

  public OwnServer(String name, Path data) throws IOException {
    assumeTrue("Signals need a Unix", File.separatorChar == '/');
    this.name = name;
    startFrom(data);
  }

  @Override
  public String name() {
    return name;
  }

  public int port() {
    return port;
  }

  @Override
  public Connection open() throws SQLException {
    return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/", "postgres", "");
  }

  /** Runs and commits statements, and gives the first value of the first one's result. */
  public String execute(String sql) {
    try (OpenTransaction transaction = new OpenTransaction(this, "SELECT 1")) {
      String value = transaction.execute(sql);
      transaction.commit();
      return value;
    }
  }

  /** From now on, only a synchronous commit writes the log to disk. */
  void stopWalWriter() throws IOException, InterruptedException {
    String pid = execute("SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'");
    if (new ProcessBuilder("sh", "-c", "kill -STOP " + Long.parseLong(pid)).start().waitFor()
        != 0) {
      throw new IOException("The WAL writer runs on");
    }
  }

  /** Sends SIGKILL to the server and all its processes. */
  public void kill() throws IOException, InterruptedException {
    Path pidFile = data.resolve("postmaster.pid");
    ProcessHandle postmaster =
        ProcessHandle.of(Long.parseLong(Files.readAllLines(pidFile).get(0))).orElseThrow();
    List<ProcessHandle> all =
        Stream.concat(Stream.of(postmaster), postmaster.descendants()).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    // A dead process that nobody has reaped yet counts as alive, but has no command.
    while (all.stream().anyMatch(p -> p.isAlive() && p.info().command().isPresent())) {
      Thread.sleep(10);
    }
    Files.delete(pidFile);
    server.close();
    server = null;
  }

  public void start() throws IOException {
    startFrom(data);
  }

  void startFrom(Path folder) throws IOException {
    data = folder;
    server =
        TestServer.builder()
            .setServerConfig("synchronous_commit", "off")
            .setDataDirectory(data)
            .setCleanDataDirectory(false)
            .setPort(port)
            .start();
    port = server.getPort();
  }

  /** Copies the files of the server, which is down. */
  void backUpTo(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(data)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(data.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  @Override
  public void close() throws IOException, InterruptedException {
    if (server != null) {
      kill();
    }
  }
}
