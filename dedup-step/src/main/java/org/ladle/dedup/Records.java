package org.ladle.dedup;

/** The form of a record: two lengths, its key, and what else it carries. */
final class Records {
  static final int HEADER = 8;

  private Records() {}

  /** Appends a record of {@code length} bytes that start with the key. */
  static void write(byte[] source, int keyLength, int length, Bytes out) {
    out.putLong(((long) keyLength << 32) | length);
    out.put(source, 0, length);
  }

  static int keyLength(byte[] array, int header) {
    return intAt(array, header);
  }

  static int length(byte[] array, int header) {
    return intAt(array, header + 4);
  }

  /** Up to eight bytes of a key from an offset on, as a number; past its end, zeros. */
  static long slice(byte[] array, int header, int offset, int count) {
    int present = Math.max(0, Math.min(count, keyLength(array, header) - offset));
    int from = header + HEADER + offset;
    long slice = 0;
    for (int i = 0; i < present; i++) {
      slice = (slice << 8) | (array[from + i] & 0xff);
    }
    return slice << (8 * (count - present));
  }

  /** Compares two records' keys, which are known to agree before the offset. */
  static int compare(byte[] a, int aHeader, byte[] b, int bHeader, int offset) {
    int aLength = keyLength(a, aHeader);
    int bLength = keyLength(b, bHeader);
    int limit = Math.min(aLength, bLength) + HEADER;
    for (int i = offset + HEADER; i < limit; i++) {
      if (a[aHeader + i] != b[bHeader + i]) {
        return (a[aHeader + i] & 0xff) - (b[bHeader + i] & 0xff);
      }
    }
    return aLength - bLength;
  }

  private static int intAt(byte[] array, int at) {
    return (array[at] << 24)
        | ((array[at + 1] & 0xff) << 16)
        | ((array[at + 2] & 0xff) << 8)
        | (array[at + 3] & 0xff);
  }
}
