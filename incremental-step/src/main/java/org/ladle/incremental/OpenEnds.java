package org.ladle.incremental;

import java.util.Optional;
import org.ladle.database.Column;
import org.ladle.database.Session;
import org.ladle.database.TableName;

/** The times that stand for "since ever" and "until further notice" in a table with history. */
final class OpenEnds {
  /** No real version starts or ends later than this. */
  static final String HORIZON = "(now() + interval '5 years')";

  private static final int SAMPLE = 1000;

  final String start;

  /** Nothing for NULL. */
  final Optional<String> end;

  OpenEnds(String start, Optional<String> end) {
    this.start = start;
    this.end = end;
  }

  /** Those that most of a sample of the table's rows have; where they show none, these. */
  OpenEnds orThoseOf(Session session, TableName table, Column from, Column to) {
    String starts =
        String.format(
            "(SELECT * FROM (SELECT %s AS bound FROM %s LIMIT %s) r WHERE bound < '1970-01-03'"
                + " AND (NOT isfinite(bound) OR to_char(bound + interval '2 days', 'MMDD') <= '0104'))",
            from.sql(), table.sql(), 10 * SAMPLE);
    String ends =
        String.format(
            "(SELECT %1$s AS bound FROM %2$s WHERE %3$s IS NOT NULL AND coalesce(%1$s > %4$s, true) LIMIT %5$s)",
            to.sql(), table.sql(), from.sql(), HORIZON, SAMPLE);
    return new OpenEnds(
        commonest(session, starts).flatMap(text -> text).orElse(start),
        commonest(session, ends).orElse(end));
  }

  private static Optional<Optional<String>> commonest(Session session, String bounds) {
    return session
        .query(
            "SELECT bound::text FROM "
                + bounds
                + " r GROUP BY r.bound ORDER BY count(*) DESC, r.bound LIMIT 1",
            row -> Optional.ofNullable(row.getString(1)))
        .stream()
        .findAny();
  }
}
