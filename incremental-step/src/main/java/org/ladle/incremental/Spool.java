package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;

/** Rows kept on disk, to be read back once, in order. The file never outlives the process. */
final class Spool implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  private @Nullable FileChannel file;
  private @Nullable ObjectOutputStream out;
  private @Nullable ObjectInputStream in;
  private long written;
  private long read;
  private long sinceReset;

  long size() {
    return written;
  }

  void add(Object row) {
    try {
      if (out == null) {
        file =
            FileChannel.open(
                Files.createTempFile("ladle", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out =
            new ObjectOutputStream(
                new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES) {
                  @Override
                  public synchronized void write(byte[] bytes, int start, int length)
                      throws IOException {
                    sinceReset += length;
                    super.write(bytes, start, length);
                  }
                });
      }
      out.writeObject(row);
      written++;
      // Serialization holds on to every object until it is reset.
      if (sinceReset > BUFFER_BYTES) {
        sinceReset = 0;
        out.reset();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Writes out what is buffered, so that reading needs no more room on the disk. */
  void flush() {
    try {
      if (out != null) {
        out.flush();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** The row of this number, counted from 1, which must lie past the last one asked for. */
  Object get(long number) {
    try {
      if (in == null) {
        flush();
        in =
            new ObjectInputStream(
                new BufferedInputStream(
                    Channels.newInputStream(Objects.requireNonNull(file).position(0)),
                    BUFFER_BYTES));
      }
      Object row;
      do {
        row = in.readObject();
      } while (++read < number);
      return row;
    } catch (IOException | ClassNotFoundException e) {
      throw failure(e);
    }
  }

  private static LadleException failure(Exception cause) {
    return new LadleException(
        TEXT.get("spool.failed", System.getProperty("java.io.tmpdir"), cause), cause);
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
