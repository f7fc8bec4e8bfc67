package org.ladle.incremental;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Hex;
import org.ladle.database.Sql;

/**
 * The keys whose rows {@link Checksums} could not show to be the same in source and target. Keys
 * are ordered by a seeded hash, so a range needs no index and no common collation, and each round
 * of checksums cuts the remaining keys into ranges anew.
 */
final class Suspects {
  static final int RANGES = 1 << 14;

  /** Every key, as before any round. */
  static final Suspects ALL = new Suspects(Collections.emptyMap(), 0);

  /** The rows that are the same on both sides, and so have none of these keys. */
  final long cleared;

  /** For each round's seed, the ranges that differed. */
  private final Map<Long, BitSet> rounds;

  private Suspects(Map<Long, BitSet> rounds, long cleared) {
    this.rounds = rounds;
    this.cleared = cleared;
  }

  /** What is left after one more round. */
  Suspects narrowed(long seed, BitSet differing, long clearedNow) {
    Map<Long, BitSet> more = new LinkedHashMap<>(rounds);
    more.put(seed, differing);
    return new Suspects(more, cleared + clearedNow);
  }

  /** Whether a row's key is one of them. It is never NULL. */
  String include(List<Column> key) {
    if (rounds.values().stream().anyMatch(BitSet::isEmpty)) {
      return Source.NONE;
    }
    return Sql.all(
        rounds.entrySet(),
        round ->
            String.format(
                "get_bit(%s, %s) = 1",
                ColumnType.BYTEA.literal(
                    Hex.encode(Arrays.copyOf(round.getValue().toByteArray(), RANGES / Byte.SIZE))),
                range(key, round.getKey())));
  }

  /** The number of a row's range in the round of this seed. */
  static String range(List<Column> key, long seed) {
    StringJoiner hashes = new StringJoiner(" # ");
    for (int i = 0; i < key.size(); i++) {
      Column column = key.get(i);
      String hash =
          column.type().family() == Family.INTEGER
              ? "hashint8extended(" + column.sql()
              : "hashtextextended(CAST(" + zoneless(column) + " AS text) COLLATE \"C\"";
      hashes.add("coalesce(" + hash + ", " + (seed + i) + "), 0)");
    }
    return "CAST((" + hashes + ") & " + (RANGES - 1) + " AS integer)";
  }

  /** A column's value such that its text is the same in a session of any zone. */
  static String zoneless(Column column) {
    return column.type().family() == Family.TIMESTAMPTZ
        ? "(" + column.sql() + " AT TIME ZONE 'UTC')"
        : column.sql();
  }
}
