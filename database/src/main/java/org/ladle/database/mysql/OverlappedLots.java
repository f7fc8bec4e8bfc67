package org.ladle.database.mysql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ladle.database.dialect.StagingWriter;
import org.ladle.database.session.Meanwhile;
import org.ladle.database.session.Session;

/**
 * Gathers the next lot while the server takes the last. As during a COPY, the session can do
 * nothing else until {@link #finish}, and closing it before that ends its connection.
 */
final class OverlappedLots implements StagingWriter {
  /** Lots grow, so that the server starts early, and then seldom waits between two. */
  private static final int FIRST_BYTES = 1 << 17;

  private static final int MOST_BYTES = 1 << 21;

  private final Session session;
  private final Function<List<byte[]>, Runnable> readying;
  private List<byte[]> lines = new ArrayList<>();
  private long bytes;
  private int lotBytes = FIRST_BYTES;
  private @Nullable Meanwhile<Boolean> sending;

  /** Takes what readies a lot without the session, and gives the work that sends it. */
  OverlappedLots(Session session, Function<List<byte[]>, Runnable> readying) {
    this.session = session;
    this.readying = readying;
  }

  @Override
  public void accept(byte[] line) {
    lines.add(line);
    bytes += line.length;
    if (bytes >= lotBytes) {
      start();
      lotBytes = Math.min(MOST_BYTES, 2 * lotBytes);
    }
  }

  @Override
  public void finish() {
    if (!lines.isEmpty()) {
      start();
    }
    await();
  }

  private void start() {
    Runnable send = readying.apply(lines);
    lines = new ArrayList<>();
    bytes = 0;
    await();
    session.link().amidRows(true);
    sending =
        new Meanwhile<>(
            "lot",
            () -> {
              send.run();
              return true;
            });
  }

  private void await() {
    Meanwhile<Boolean> last = sending;
    sending = null;
    if (last != null) {
      try {
        last.await();
      } finally {
        session.link().amidRows(false);
      }
    }
  }
}
