package org.ladle.database;

import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/** A running COPY into a table. Its session can do nothing else until {@link #finish}. */
public final class CopyWriter {
  private final Session session;
  private final CopyIn copy;
  private final byte[] buffer = new byte[1 << 16];
  private int size;
  private @Nullable DatabaseException refusal;

  CopyWriter(Session session, CopyIn copy) {
    this.session = session;
    this.copy = copy;
  }

  public void write(byte[] bytes) {
    write(bytes, bytes.length);
  }

  public void write(byte[] bytes, int length) {
    if (length > buffer.length - size) {
      flush();
    }
    if (length > buffer.length) {
      send(bytes, length);
    } else {
      System.arraycopy(bytes, 0, buffer, size, length);
      size += length;
    }
  }

  /** Ends the COPY and gives its number of rows. A refused row fails here. */
  public long finish() {
    flush();
    if (refusal != null) {
      throw refusal;
    }
    return session.endCopy(copy);
  }

  private void flush() {
    send(buffer, size);
    size = 0;
  }

  private void send(byte[] bytes, int length) {
    if (refusal != null) {
      return;
    }
    try {
      session.run(() -> copy.writeToCopy(bytes, 0, length));
    } catch (DatabaseException e) {
      if (e.isDisconnect()) {
        throw e;
      }
      // Some drivers notice a refused row early; callers see it at the same place with all.
      refusal = e;
    }
  }
}
