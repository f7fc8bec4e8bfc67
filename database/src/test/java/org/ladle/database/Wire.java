package org.ladle.database;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A loopback proxy before a PostgreSQL server, which lets a test decide each request's fate. */
public final class Wire implements AutoCloseable {
  /** The request that opens a connection. Others go by their SQL. */
  public static final String CONNECT = "(connect)";

  /** Rows of a COPY in either direction: a client's buffer, or a hundred of the server's. */
  public static final String ROWS = "(rows)";

  public static final String END_OF_ROWS = "(end of rows)";

  /** What becomes of a request. */
  public enum Fate {
    PASS,
    /** The connection breaks, and the server never sees the request. */
    LOST,
    /** The server does the work, and the connection breaks before its answer. */
    ANSWER_LOST,
    /** The client sees the connection break. The server gets the request a moment after that. */
    LATE,
    /** Nothing passes any more, and neither side is told until the client gives up. */
    SILENCE
  }

  private final int serverPort;
  private final ServerSocket listener;
  private final Set<WireLink> links = ConcurrentHashMap.newKeySet();
  private volatile Function<String, Fate> judge = request -> Fate.PASS;

  public Wire(int serverPort) {
    this.serverPort = serverPort;
    listener = Waiting.get(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    Waiting.meanwhile(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** The judge is asked on the connection's own thread, which waits for whatever it does. */
  public void judge(Function<String, Fate> newJudge) {
    judge = newJudge;
  }

  public void mend() {
    judge(request -> Fate.PASS);
  }

  /** Whether every client has closed its connection, or has had it cut. */
  public boolean isIdle() {
    return links.isEmpty();
  }

  private Void accept() throws IOException {
    while (true) {
      WireLink link = new WireLink(listener.accept(), request -> judge.apply(request));
      links.add(link);
      Waiting.meanwhile(
          () -> {
            try (link) {
              link.serve(serverPort);
            } finally {
              links.remove(link);
            }
            return null;
          });
    }
  }

  @Override
  public void close() {
    Waiting.run(listener::close);
    links.forEach(WireLink::close);
  }
}
