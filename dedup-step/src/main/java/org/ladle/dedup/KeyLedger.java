package org.ladle.dedup;

import java.util.Arrays;
import java.util.Optional;
import org.ladle.core.StopSignal;

/** Each key that started a run of rows, with that row's number, mostly on disk. */
final class KeyLedger implements AutoCloseable {
  /** A key that started a second run. */
  static final class Return {
    final byte[] key;
    final long firstRow;
    final long row;

    Return(byte[] key, long firstRow, long row) {
      this.key = key;
      this.firstRow = firstRow;
      this.row = row;
    }
  }

  /** Small inputs never touch the disk; large ones stop allocating early. */
  private static final long MOST_HELD = 1 << 20;

  private final SpillSpace space;
  private final StopSignal stop;
  private final Scratch entries;
  private final Bytes entry = new Bytes();
  private boolean suspect;
  private boolean probed;

  KeyLedger(SpillSpace space, StopSignal stop) {
    this.space = space;
    this.stop = stop;
    this.entries = new Scratch(space, Math.min(MOST_HELD, space.memory() / 16));
  }

  /** Notes that the keys have changed direction, so that one may have come back. */
  void suspect() {
    suspect = true;
  }

  /**
   * Adds a key. The first suspect one is looked up at once, so that an input which starts over
   * fails there, and not at its end.
   */
  Optional<Return> add(byte[] key, int length, long row) {
    if (suspect && !probed) {
      probed = true;
      RecordReader earlier = readEntries();
      while (earlier.next()) {
        if (earlier.hasKey(key, length)) {
          return Optional.of(new Return(Arrays.copyOf(key, length), rowOf(earlier), row));
        }
      }
    }
    entry.truncate(0);
    entry.put(key, 0, length);
    entry.putNumber(row);
    Records.write(entry.array(), 0, length, entry.size(), entries);
    return Optional.empty();
  }

  /** The earliest row whose key had been there before. */
  Optional<Return> firstReturn() {
    if (!suspect) {
      return Optional.empty();
    }
    try (Sorter sorter = new Sorter(space, stop)) {
      for (RecordReader in = readEntries(); in.next(); ) {
        sorter.add(in.array(), in.start(), in.keyLength(), in.length());
      }
      return firstReturn(sorter.sorted());
    }
  }

  private static Optional<Return> firstReturn(Merge sorted) {
    Return first = null;
    Bytes key = new Bytes();
    long firstRow = 0;
    for (RecordReader in = sorted.next(); in != null; in = sorted.next()) {
      long row = rowOf(in);
      if (!in.hasKey(key.array(), key.size())) {
        key.truncate(0);
        key.put(in.array(), in.start(), in.keyLength());
        firstRow = row;
      } else if (first == null || row < first.row) {
        first = new Return(Arrays.copyOf(key.array(), key.size()), firstRow, row);
      }
    }
    return Optional.ofNullable(first);
  }

  private RecordReader readEntries() {
    return new RecordReader(entries, 0, entries.size(), stop);
  }

  private static long rowOf(RecordReader record) {
    ByteReader in = record.read();
    in.skip(record.keyLength());
    return in.number();
  }

  @Override
  public void close() {
    entries.close();
  }
}
