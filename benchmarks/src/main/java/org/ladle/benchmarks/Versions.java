package org.ladle.benchmarks;

import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Staging rows with several versions of a key, and which of them a filter must keep. The times are
 * whole seconds out of few, so that the row id has ties to break, and Sort rows loses nothing when
 * it spills.
 */
final class Versions {
  private static final int SECONDS = 50;
  private static final int ID_BITS = 28;

  /** Key, second and row id of each row in one number, so that a key's best row is its highest. */
  private final long[] rows;

  private final int keys;

  private Versions(long count, long keys) {
    // The source maps the file, of nine bytes a row, in one piece.
    if (count > Integer.MAX_VALUE / 10 || keys >= 1 << ID_BITS) {
      throw new Failure(
          "The filter's scenarios cannot make %,d rows. Lower --size.".formatted(count));
    }
    this.keys = (int) keys;
    this.rows = new long[(int) count];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < rows.length; i++) {
      rows[i] = (random.nextLong(keys) * SECONDS + random.nextInt(SECONDS)) << ID_BITS | (i + 1);
    }
  }

  static Versions shuffled(long count, long keys) {
    return new Versions(count, keys);
  }

  /** By key, time and row id, all descending. */
  static Versions sorted(long count, long keys) {
    Versions versions = new Versions(count, keys);
    long[] rows = versions.rows;
    Arrays.setAll(rows, i -> -rows[i]);
    Arrays.sort(rows);
    Arrays.setAll(rows, i -> -rows[i]);
    return versions;
  }

  int size() {
    return rows.length;
  }

  /** The form that {@code staging-source.txt} reads. */
  void writeTo(DataOutput out) throws IOException {
    out.writeInt(rows.length);
    for (long row : rows) {
      out.writeLong(rowId(row) << Integer.SIZE | key(row));
      out.writeByte(second(row));
    }
  }

  /** The rows' id, key and second, as lines for COPY. */
  String lines() {
    StringBuilder lines = new StringBuilder();
    for (long row : rows) {
      lines
          .append(rowId(row))
          .append('\t')
          .append(key(row))
          .append('\t')
          .append(second(row))
          .append('\n');
    }
    return lines.toString();
  }

  /** What {@code staging-sink.txt} logs when it gets all rows. */
  String all() {
    return checksum(Arrays.stream(rows));
  }

  /** What it logs when it gets the best row of each key. */
  String newest() {
    long[] best = new long[keys];
    for (long row : rows) {
      best[key(row)] = Math.max(best[key(row)], row);
    }
    return checksum(Arrays.stream(best).filter(row -> row != 0));
  }

  private static String checksum(LongStream rows) {
    LongSummaryStatistics terms = rows.map(Versions::term).summaryStatistics();
    return terms.getCount() + " rows with checksum " + terms.getSum();
  }

  private static long term(long row) {
    return rowId(row) * rowId(row) * rowId(row) + (long) key(row) * key(row) + second(row);
  }

  private static int second(long row) {
    return (int) ((row >> ID_BITS) % SECONDS);
  }

  private static int key(long row) {
    return (int) ((row >> ID_BITS) / SECONDS);
  }

  private static long rowId(long row) {
    return row & ((1 << ID_BITS) - 1);
  }
}
