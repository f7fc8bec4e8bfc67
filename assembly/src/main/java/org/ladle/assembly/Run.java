package org.ladle.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A started process, with its output going to a file. */
final class Run {
  /** How a process ended. */
  record Outcome(int exitCode, String log) {}

  private static final int PATIENCE_MINUTES = 20;

  private final Process process;
  private final Path log;

  Run(ProcessBuilder command, Path folder) throws IOException {
    log = Files.createTempFile(folder, "run", ".log");
    process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process.getOutputStream().close();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  Outcome await() throws IOException, InterruptedException {
    if (!process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
      throw new IOException("The run did not end:\n" + kill().log());
    }
    return new Outcome(process.exitValue(), log());
  }

  /** What it has written so far. */
  String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  Outcome kill() throws IOException, InterruptedException {
    destroy();
    return await();
  }

  /** Sends SIGKILL to the process, and to the JVM behind it if it is a launch script. */
  void destroy() {
    List<ProcessHandle> children = process.descendants().toList();
    children.forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
