package org.ladle.dedup;

import org.ladle.core.StopSignal;

/** Walks over the records in one range of a {@link Scratch}. */
final class RecordReader {
  static final int BUFFER = 1 << 15;

  private final Scratch scratch;
  private final long end;
  private final StopSignal stop;
  private final ByteReader reader = new ByteReader();
  private long unread;
  private byte[] buffer;
  private int filled;
  private int header;
  private int following;

  RecordReader(Scratch scratch, long start, long end, StopSignal stop) {
    this.scratch = scratch;
    this.unread = start;
    this.end = end;
    this.stop = stop;
    this.buffer = new byte[(int) Math.min(BUFFER, end - start)];
  }

  boolean next() {
    header = following;
    if (header == filled && unread == end) {
      return false;
    }
    need(Records.HEADER);
    int size = Records.HEADER + length();
    need(size);
    following = header + size;
    return true;
  }

  private void need(int count) {
    int held = filled - header;
    if (held >= count) {
      return;
    }
    stop.throwIfStopped();
    byte[] target = count > buffer.length ? new byte[count] : buffer;
    System.arraycopy(buffer, header, target, 0, held);
    int more = (int) Math.min(target.length - held, end - unread);
    scratch.read(unread, target, held, more);
    unread += more;
    buffer = target;
    header = 0;
    filled = held + more;
  }

  byte[] array() {
    return buffer;
  }

  /** Where the record's key starts in the array. */
  int start() {
    return header + Records.HEADER;
  }

  int keyLength() {
    return Records.keyLength(buffer, header);
  }

  int length() {
    return Records.length(buffer, header);
  }

  /** A reader at the start of the key. */
  ByteReader read() {
    return reader.at(buffer, start());
  }

  /** Eight bytes of the key, as a number that orders as they do. */
  long prefix(int offset) {
    return Records.slice(buffer, header, offset, Long.BYTES) ^ Long.MIN_VALUE;
  }

  int compareKey(RecordReader other, int knownEqual) {
    return Records.compare(buffer, header, other.buffer, other.header, knownEqual);
  }

  boolean hasKey(byte[] key, int length) {
    return keyLength() == length && Bytes.shared(buffer, start(), key, 0, length) == length;
  }
}
