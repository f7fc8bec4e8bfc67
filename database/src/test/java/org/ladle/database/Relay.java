package org.ladle.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A tunnel on loopback to a server of any kind. A connection that it has silenced passes nothing
 * any more, not even its end, so the server goes on waiting for a client that has long given up.
 */
public final class Relay implements AutoCloseable {
  private final int serverPort;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicReference<String> trigger = new AtomicReference<>();
  private volatile boolean wholly;
  private volatile boolean down;
  private volatile boolean givenUp;

  public Relay(int serverPort) {
    this.serverPort = serverPort;
    listener = Waiting.get(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    Waiting.meanwhile(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Silences the first connection that carries this text, in either direction. */
  public void silenceAt(String text) {
    trigger.set(text);
  }

  /** The same, and from then on also each new connection, until it is mended. */
  public void goDownAt(String text) {
    wholly = true;
    silenceAt(text);
  }

  /** Waits until a client has closed its silenced connection, and lets new ones pass again. */
  public void mendWhenGivenUp() {
    Waiting.until("the client has given up", () -> givenUp);
    down = false;
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      sockets.add(client);
      if (!down) {
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        sockets.add(server);
        AtomicBoolean silent = new AtomicBoolean();
        Waiting.meanwhile(() -> pass(client, server, silent));
        Waiting.meanwhile(() -> pass(server, client, silent));
      }
    }
  }

  private Void pass(Socket from, Socket to, AtomicBoolean silent) throws IOException {
    to.setTcpNoDelay(true);
    byte[] buffer = new byte[1 << 16];
    try {
      for (int size; (size = from.getInputStream().read(buffer)) >= 0; ) {
        String text = trigger.get();
        if (text != null
            && new String(buffer, 0, size, ISO_8859_1).contains(text)
            && trigger.compareAndSet(text, null)) {
          down = wholly;
          silent.set(true);
        }
        if (!silent.get()) {
          to.getOutputStream().write(buffer, 0, size);
        }
      }
    } finally {
      if (silent.get()) {
        givenUp = true;
      } else {
        to.close();
      }
    }
    return null;
  }

  @Override
  public void close() {
    Waiting.run(listener::close);
    sockets.forEach(socket -> Waiting.run(socket::close));
  }
}
