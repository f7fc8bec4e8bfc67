package org.ladle.incremental;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.CopyLine;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;

/**
 * Narrows down where two PostgreSQL databases differ, without moving their rows. Each side sums
 * 64-bit hashes of its rows over ranges of keys, and ranges with equal sums are set aside. The
 * seeds are new in every round, so not even a difference that one run should miss stays hidden.
 */
final class Checksums {
  /** With fewer rows than this, the sums would weigh as much as the rows. */
  private static final long FEWEST_ROWS = 2L * Suspects.RANGES;

  /** Another round pays only if the last one has left at most one row in so many. */
  private static final int LEAST_SHRINKING = 4;

  /** The rows of one database. */
  static final class Side {
    private final Session session;
    private final String rows;
    private final List<Column> key;
    private final List<Column> compared;

    /**
     * Takes the columns under the names that they have there.
     *
     * @param rows FROM and WHERE
     * @param compared the key and what else is to be the same
     */
    Side(Session session, String rows, List<Column> key, List<Column> compared) {
      this.session = session;
      this.rows = rows;
      this.key = key;
      this.compared = compared;
    }

    /** Starts to sum on another thread, and gives the way to wait for that. */
    private Supplier<Sums> sumMeanwhile(Suspects suspects, long seed) {
      CompletableFuture<Sums> sums =
          CompletableFuture.supplyAsync(
              () -> sum(suspects, seed), work -> new Thread(work, "Ladle checksums").start());
      return () -> {
        try {
          return sums.join();
        } catch (CompletionException e) {
          throw Limits.explain(Objects.requireNonNull(e.getCause()));
        }
      };
    }

    private Sums sum(Suspects suspects, long seed) {
      String query =
          String.format(
              "SELECT %s, count(*), sum(hashtextextended(CAST(ROW(%s) AS text), %s))%s AND %s GROUP BY 1",
              Suspects.range(key, seed),
              Sql.list(compared, Suspects::zoneless),
              ~seed,
              rows,
              suspects.include(key));
      Sums sums = new Sums();
      // The planner expects a group for each key, and would sort them all.
      session.avoiding("enable_sort", () -> session.copyOut(query, sums::add));
      return sums;
    }
  }

  /** For each range, its rows and the sum of their hashes. */
  private static final class Sums {
    final long[] rows = new long[Suspects.RANGES];
    final long[] hashes = new long[Suspects.RANGES];
    long total;

    void add(byte[] line) {
      List<@Nullable String> cells = CopyLine.cells(line);
      int range = Integer.parseInt(String.valueOf(cells.get(0)));
      rows[range] = Long.parseLong(String.valueOf(cells.get(1)));
      hashes[range] = new BigInteger(String.valueOf(cells.get(2))).longValue();
      total += rows[range];
    }
  }

  private Checksums() {}

  /** Whether a load's keys can be compared this way. A query might be too dear to run again. */
  static boolean suitKeys(Load load, Source source, TargetRows target) {
    return source.dialect.isPostgres()
        && load.session.dialect().isPostgres()
        && source.incoming.table.filter(Table::isTable).isPresent()
        && target.target.added.isEmpty()
        && load.shape.keyLookups().isEmpty()
        && load.shape.businessKeys().stream()
            .allMatch(key -> hasOneText(source.field(key), key.column));
  }

  /** Whether a source row with the text of the target's row is known to change nothing. */
  static boolean suitRows(Load load, Source source, TargetRows target) {
    Shape shape = load.shape;
    // A second row of the key, outside the scope, would have to be updated too.
    boolean seesAllOfAKey =
        !target.target.filter.isPresent()
            || target.target.table.filter(table -> table.isUnique(shape.keyColumns())).isPresent();
    return load.plan.hasDistinctKeys()
        && seesAllOfAKey
        && shape.lookups.isEmpty()
        && !shape.marker.isPresent()
        && suitKeys(load, source, target)
        && shape.followed().stream()
            .allMatch(slot -> keepsText(source.field(slot).type(), slot.column.type()));
  }

  /** Whether a value reads the same after it has been loaded. */
  private static boolean keepsText(ColumnType from, ColumnType to) {
    if (from.sql().equals(to.sql())) {
      return true;
    }
    switch (to.family()) {
      case TEXT:
        return !to.name().equals("bpchar")
            && (from.family() == Family.TEXT || from.family() == Family.OTHER);
      case DECIMAL:
        return from.family() == Family.DECIMAL
            && (!to.scale().isPresent() || from.scale().equals(to.scale()));
      case OTHER:
        return false;
      default:
        return from.family() == to.family();
    }
  }

  /** Whether equal keys have equal texts, and so one range. Not so 1.0 and 1.00, or 0 and -0. */
  private static boolean hasOneText(Column field, Column column) {
    ColumnType type = column.type();
    boolean canonical =
        type.family() == Family.TEXT
            ? !Slot.mayFoldCase(field)
                && !Slot.mayFoldCase(column)
                && field.type().name().equals("bpchar") == type.name().equals("bpchar")
            : type.scale().isPresent() || type.name().matches("bool|bytea|uuid");
    return canonical && keepsText(field.type(), type);
  }

  /** Both databases work at the same time. If this throws, their sessions can only be closed. */
  static Suspects compare(Side source, Side target) {
    Suspects suspects = Suspects.ALL;
    long left = target.session.number("SELECT count(*)" + target.rows);
    long before = Long.MAX_VALUE;
    while (left >= FEWEST_ROWS && left <= before / LEAST_SHRINKING) {
      long seed = ThreadLocalRandom.current().nextLong() >> 1;
      Supplier<Sums> pending = source.sumMeanwhile(suspects, seed);
      Sums ofTarget = target.sum(suspects, seed);
      Sums ofSource = pending.get();
      BitSet differing = new BitSet();
      long cleared = 0;
      for (int range = 0; range < Suspects.RANGES; range++) {
        if (ofSource.rows[range] == ofTarget.rows[range]
            && ofSource.hashes[range] == ofTarget.hashes[range]) {
          cleared += ofSource.rows[range];
        } else {
          differing.set(range);
        }
      }
      suspects = suspects.narrowed(seed, differing, cleared);
      before = ofTarget.total;
      left = before - cleared;
    }
    return suspects;
  }
}
