package org.ladle.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** Real Carte servers with the plugin, on free ports of loopback. They count from 1. */
final class Cartes implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final String TIME = "(?m)^[0-9/]+ [0-9:]+ - ";
  private static final int FIRST_ROW_PORT = 21_000;
  private static final int ROW_PORTS = 8;
  private static final int PATIENCE_POLLS = 3000;

  private final String password = UUID.randomUUID().toString();
  private final Map<String, String> parameters = new HashMap<>();
  private final List<Run> servers = new ArrayList<>();
  private final Map<Run, Integer> read = new HashMap<>();

  void start(int count) throws IOException, InterruptedException {
    parameters.put("CARTE_PASSWORD", password);
    while (servers.size() < count) {
      int port = bind(0);
      Run server =
          Hosts.startInKettle("LoopbackCarte.java", List.of("" + port, "cluster", password));
      servers.add(server);
      parameters.put("CARTE_" + servers.size() + "_PORT", "" + port);
      for (int polls = 0; !listens(port); polls++) {
        assertThat(server.isAlive() && polls < PATIENCE_POLLS).as(server.log()).isTrue();
        Thread.sleep(100);
      }
    }
  }

  /** The parameters from which the samples take their servers. */
  Map<String, String> parameters() {
    return parameters;
  }

  /** What the servers have logged since the last call, with "carte-N: " in place of the time. */
  String newLines() throws IOException {
    StringBuilder lines = new StringBuilder();
    for (Run server : servers) {
      String log = server.log();
      String name = "carte-" + (servers.indexOf(server) + 1) + ": ";
      lines.append(log.substring(read.getOrDefault(server, 0)).replaceAll(TIME, name));
      read.put(server, log.length());
    }
    return lines.toString();
  }

  /**
   * A cluster schema takes no variable for its first port, so the installed files get a free one.
   */
  static void moveRowPorts(Path folder) throws IOException {
    int first = FIRST_ROW_PORT;
    while (!IntStream.range(first, first + ROW_PORTS).allMatch(port -> bind(port) > 0)) {
      first += ROW_PORTS;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.ktr")) {
      for (Path file : files) {
        Files.writeString(file, Sample.read(file).replaceAll("(?<=<base_port>)\\d+", "" + first));
      }
    }
  }

  /** The port if it is free, else -1. For 0, any free one. */
  private static int bind(int port) {
    try (ServerSocket socket = new ServerSocket(port, 0, LOOPBACK)) {
      return socket.getLocalPort();
    } catch (IOException taken) {
      return -1;
    }
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket(LOOPBACK, port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  @Override
  public void close() {
    servers.forEach(Run::destroy);
  }
}
