package org.ladle.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.ladle.database.Wire.Fate;

/** One connection through a {@link Wire}. It knows just enough of the protocol to see requests. */
final class WireLink implements AutoCloseable {
  private static final int CANCEL_REQUEST = 80877102;
  private static final int SSL_REQUEST = 80877103;
  private static final int LATE_MILLIS = 300;

  private final Socket client;
  private final Socket server = new Socket();
  private final Function<String, Fate> judge;
  private final Map<String, String> statements = new HashMap<>();
  private volatile boolean losingAnswer;
  private volatile boolean silent;
  private Future<?> answers;

  WireLink(Socket client, Function<String, Fate> judge) {
    this.client = client;
    this.judge = judge;
  }

  void serve(int serverPort) throws IOException {
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
    DataInputStream in = new DataInputStream(new BufferedInputStream(client.getInputStream()));
    byte[] startup = body(in);
    if (ByteBuffer.wrap(startup).getInt(4) == SSL_REQUEST) {
      client.getOutputStream().write('N');
      startup = body(in);
    }
    server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort));
    answers = Waiting.meanwhile(this::answer);
    boolean cancel = ByteBuffer.wrap(startup).getInt(4) == CANCEL_REQUEST;
    boolean open = deliver(startup, cancel ? Fate.PASS : judge.apply(Wire.CONNECT));
    ByteArrayOutputStream request = new ByteArrayOutputStream();
    StringJoiner sql = new StringJoiner("; ");
    while (open) {
      char type = (char) in.readUnsignedByte();
      byte[] body = body(in);
      request.write(type);
      request.write(body);
      describe(type, body).ifPresent(sql::add);
      if ("PBDEC".indexOf(type) < 0) {
        Fate fate = silent || sql.length() == 0 ? Fate.PASS : judge.apply(sql.toString());
        // The server does not answer rows.
        open =
            deliver(
                request.toByteArray(), type == 'd' && fate == Fate.ANSWER_LOST ? Fate.LOST : fate);
        request.reset();
        sql = new StringJoiner("; ");
      }
    }
  }

  private Optional<String> describe(char type, byte[] body) {
    if (type == 'd' || type == 'c') {
      return Optional.of(type == 'd' ? Wire.ROWS : Wire.END_OF_ROWS);
    }
    String[] texts = new String(body, 4, body.length - 4, UTF_8).split("\0", 3);
    if (type == 'P') {
      statements.put(texts[0], texts[1].strip());
    }
    return Optional.ofNullable(
        type == 'Q' ? texts[0] : type == 'B' ? statements.get(texts[1]) : null);
  }

  /** Whether the connection lives on. */
  private boolean deliver(byte[] request, Fate fate) throws IOException {
    silent |= fate == Fate.SILENCE;
    if (silent || fate == Fate.LOST) {
      return silent;
    }
    if (fate == Fate.LATE) {
      client.close();
      Waiting.pause(LATE_MILLIS);
    }
    losingAnswer = fate != Fate.PASS;
    server.getOutputStream().write(request);
    if (losingAnswer) {
      server.shutdownOutput();
      Waiting.result(answers);
    }
    return !losingAnswer;
  }

  private Void answer() throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(server.getInputStream()));
    try (OutputStream out = new BufferedOutputStream(client.getOutputStream())) {
      int rows = 0;
      for (int type = in.read(); type >= 0; type = in.read()) {
        byte[] body = body(in);
        if (losingAnswer || silent) {
          continue;
        }
        Fate fate = type == 'd' && ++rows % 100 == 0 ? judge.apply(Wire.ROWS) : Fate.PASS;
        if (fate != Fate.PASS) {
          break;
        }
        out.write(type);
        out.write(body);
        if (in.available() == 0) {
          out.flush();
        }
      }
    }
    return null;
  }

  /** A message from its length on. */
  private static byte[] body(DataInputStream in) throws IOException {
    int length = in.readInt();
    byte[] body = ByteBuffer.allocate(length).putInt(length).array();
    in.readFully(body, 4, length - 4);
    return body;
  }

  @Override
  public void close() {
    Waiting.run(client::close);
    Waiting.run(server::close);
  }
}
