package org.ladle.dedup;

/** Reads what {@link Bytes} wrote. */
final class ByteReader {
  private byte[] array = {};
  private int position;
  private int mask;

  ByteReader at(byte[] source, int start) {
    array = source;
    position = start;
    mask = 0;
    return this;
  }

  /** Sets whether the bytes ahead were inverted. */
  void invert(boolean inverted) {
    mask = inverted ? 0xff : 0;
  }

  boolean isInverted() {
    return mask != 0;
  }

  int peek() {
    return (array[position] & 0xff) ^ mask;
  }

  int get() {
    return (array[position++] & 0xff) ^ mask;
  }

  long number() {
    int first = get();
    long value = first < 0x80 ? -1 : 0;
    for (int left = first < 0x80 ? 0x7f - first : first - 0x80; left > 0; left--) {
      value = (value << 8) | get();
    }
    return value;
  }

  byte[] array() {
    return array;
  }

  /** Passes over bytes that the caller reads from the array, and gives the first's position. */
  int skip(int count) {
    position += count;
    return position - count;
  }
}
