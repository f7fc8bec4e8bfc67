package org.ladle.database.postgres;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ladle.database.dialect.LoggedTable;
import org.ladle.database.session.Failure;
import org.ladle.database.session.Session;

/**
 * Finds the new rows of a table that cannot be published, and only grows. A position holds a
 * snapshot, and a digest of where its rows lie and which transactions wrote them. If the rows that
 * are not of later transactions still have that digest, none has changed or gone. A row that is
 * taken for the wrong kind, as a subtransaction's can be, only spoils the digest.
 */
final class RowCensus {
  private static final Pattern STORED = Pattern.compile("rows ([\\d,]+) (-?\\d+) (.+)");

  /** With more open transactions, a position would be too long to store. */
  private static final int MOST_OPEN = 200;

  /** An id has no cast to a number, but the difference of two ages is one that lasts. */
  private static final String HASH =
      "hashtidextended(ctid, (age(xmin)::int8 - age('3'::xid)) & 4294967295)";

  private final Session snapshot;
  private final Visibility seen;

  /** A restored server may give the same places and ids to other rows. */
  private final String state;

  private BigInteger oldDigest = BigInteger.ZERO;
  private BigInteger digest = BigInteger.ZERO;
  private long oldRows;
  private long newRows;

  /** Takes a digest of the table's definition, and serves that table once. */
  RowCensus(Session snapshot, Visibility seen, String definition) {
    this.snapshot = snapshot;
    this.seen = seen;
    state = seen.started + " " + definition;
  }

  /**
   * Gives a table its next position, if it can. Tells whether it has also found all its changes.
   */
  boolean tell(LoggedTable table) {
    List<String> unseen = seen.unseen();
    if (!table.keyless.isPresent() || unseen.size() > MOST_OPEN) {
      return false;
    }
    Optional<Matcher> from =
        table
            .from
            .map(STORED::matcher)
            .filter(Matcher::matches)
            .filter(stored -> stored.group(3).equals(state));
    String isNew =
        from.map(stored -> isNew(Arrays.asList(stored.group(1).split(",")), unseen.get(0)))
            .orElse("1 = 1");
    // A right on some columns does not cover these, and an extension's tables may lack them.
    if (snapshot
        .attempt(
            () -> count(table.keyless.get(), isNew),
            Failure.NO_RIGHT,
            Failure.NOT_SUPPORTED,
            Failure.OTHER)
        .isPresent()) {
      return false;
    }
    table.reach(String.join(" ", "rows", String.join(",", unseen), digest.toString(), state));
    boolean hasOnlyGrown =
        from.filter(stored -> stored.group(2).equals(oldDigest.toString())).isPresent();
    if (hasOnlyGrown) {
      table.grown(new LoggedTable.Growth(oldRows, newRows, isNew));
    }
    return hasOnlyGrown;
  }

  /** A frozen row keeps its id, which may be from before a wraparound, so both ends are bounded. */
  private static String isNew(List<String> unseenThen, String firstUnseenNow) {
    return String.format(
        "(age(xmin) <= age('%s'::xid) AND age(xmin) > age('%s'::xid) OR xmin = ANY ('{%s}'::xid[]))",
        unseenThen.get(0), firstUnseenNow, String.join(",", unseenThen));
  }

  private void count(String rows, String isNew) {
    snapshot.query(
        "SELECT " + isNew + ", count(*), sum(" + HASH + ")" + rows + " GROUP BY 1",
        row -> {
          BigInteger sum = row.getBigDecimal(3).toBigInteger();
          digest = digest.add(sum);
          if (row.getBoolean(1)) {
            newRows = row.getLong(2);
          } else {
            oldRows = row.getLong(2);
            oldDigest = sum;
          }
          return sum;
        });
  }
}
