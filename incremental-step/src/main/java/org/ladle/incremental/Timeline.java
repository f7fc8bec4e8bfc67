package org.ladle.incremental;

import org.ladle.database.ColumnType;
import org.ladle.database.Sql;
import org.ladle.incremental.Choices.OnChange;

/**
 * The history of keys that have staged rows from before their last version, worked out anew. All
 * that is known of a key is laid out as points in time: its versions' starts, ends and timestamps,
 * its {@link Sightings}, and the late rows. Equal points in a row make a version, as in one run.
 * Late rows fall only before known points, so a key's present state stays.
 */
final class Timeline {
  /**
   * The keys' versions: the loaded slots, {@code valid_from}, {@code valid_to} and {@code version};
   * {@code origin}, the row that it was before, which began at {@code was_from}; {@code n}, the
   * late row that has changed it; and whether a marker has {@code ended} it, it is {@code changed},
   * or only {@code renumbered}. Rows that are {@code marked} are the gaps between versions.
   */
  static final String VERSIONS = "ladle_timeline";

  /** The points: the key's slots, {@code at}, {@code marked}, {@code late} and more. */
  static final String POINTS = "ladle_points";

  private static final String LATE = "ladle_late";
  private static final String OLD = "ladle_old";
  private static final String KNOWN = "ladle_known";

  private final Load load;
  private final Shape shape;
  private final TargetRows target;
  private final Versions versions;
  private final KeyMatch match;
  private final Slot timestamp;
  private final String keys;

  Timeline(Load load, TargetRows target, Versions versions, KeyMatch match) {
    this.load = load;
    this.shape = load.shape;
    this.target = target;
    this.versions = versions;
    this.match = match;
    this.timestamp = shape.timestamp.get();
    this.keys = Slot.list(shape.keys, "s");
  }

  /** A row's timestamp as a point in time; NULL where it has none, or one far ahead. */
  static String time(Shape shape, Versions versions, String alias) {
    String value = shape.timestamp.get().of(alias);
    return String.format(
        "CASE WHEN %1$s > %2$s AND %1$s <= " + Versions.LATEST + " THEN %3$s END",
        value,
        versions.start(),
        versions.from.type().cast(value));
  }

  /**
   * Fills {@link #VERSIONS}, unless no row finds a place.
   *
   * @param late staged rows that the target has passed, numbered by {@code age}
   * @return the number of rows that have found one
   */
  long place(String late, Sightings sightings) {
    String timed = "SELECT s.*, " + time(shape, versions, "s") + " AS at FROM " + late + " s";
    if (fill(
            LATE,
            "SELECT *, row_number() OVER () AS late_row FROM ("
                + timed
                + ") s WHERE at IS NOT NULL")
        == 0) {
      return 0;
    }
    target.joining(match, () -> load.materialize(OLD, old()));
    String seen =
        String.format(
            "(SELECT * FROM %s t WHERE marked AND %s UNION ALL SELECT * FROM %1$s t WHERE NOT marked AND %s)",
            sightings.rows(), among(LATE, "t"), among(OLD, "t"));
    fill(KNOWN, known(seen));
    fill(POINTS, points(seen, sightings));
    load.hashed(
        () ->
            load.session.update(
                String.format(
                    "DELETE FROM %1$s s WHERE NOT EXISTS (SELECT FROM %1$s t WHERE t.late AND %2$s)",
                    POINTS, match.slots("t", "s"))));
    long placed = load.session.number("SELECT count(*) FROM " + POINTS + " WHERE late");
    if (placed > 0) {
      fill(VERSIONS, "WITH " + runs() + ", " + bounds() + " " + versions());
    }
    return placed;
  }

  private long fill(String table, String query) {
    return load.hashed(() -> load.materialize(table, query));
  }

  /** The versions as they stand, each holding from {@code since} to {@code till}. */
  private String old() {
    return String.format(
        "SELECT *, coalesce(lag(till) OVER w = since AND NOT %s, false) AS repeats"
            + " FROM (SELECT t.*, row_number() OVER () AS origin, coalesce(t.valid_from, %s) AS since,"
            + " CASE WHEN t.gone THEN t.valid_to ELSE 'infinity' END AS till, %s AS stamp FROM %s t WHERE %s) s"
            + " WINDOW w AS (PARTITION BY %s ORDER BY since)",
        differsFromTheOneBefore(),
        versions.start(),
        time(shape, versions, "t"),
        target.all(),
        among(LATE, "t"),
        keys);
  }

  /**
   * The open start of a first version is a point only if nothing else is known of that version. A
   * last version that is stamped far ahead outranks every late row, so it has a point after them.
   */
  private String known(String seen) {
    String of = "SELECT " + keys + ", ";
    String all =
        String.join(
            " UNION ALL ",
            of + "since AS at, origin, true AS starts FROM " + OLD + " s WHERE NOT blank",
            of
                + "stamp, origin, false FROM "
                + OLD
                + " s WHERE NOT blank AND stamp >= since AND stamp < till",
            String.format(
                "%sat, t.origin, false FROM %s s JOIN %s t ON %s WHERE NOT marked",
                of, seen, OLD, holdsAt("s.at")),
            of
                + "till - "
                + versions.unit()
                + ", origin, false FROM "
                + OLD
                + " s WHERE "
                + isCrowdedOut(seen),
            String.format(
                "%1$sgreatest(%2$s, t.at + %3$s), origin, false FROM %4$s s JOIN (SELECT %5$s, max(at) AS at FROM %6$s s GROUP BY %5$s) t ON %7$s"
                    + " WHERE NOT blank AND NOT gone AND %8$s > "
                    + Versions.LATEST,
                of,
                versions.from.type().cast("statement_timestamp()"),
                versions.unit(),
                OLD,
                keys,
                LATE,
                match.slots("t", "s"),
                timestamp.of("s")),
            String.format(
                "%still, NULL, false FROM %s s WHERE gone AND NOT EXISTS (SELECT FROM %s t WHERE %s)",
                of, OLD, OLD, holdsAt("s.till")),
            String.format(
                "%sat, NULL, false FROM %s s WHERE marked AND NOT EXISTS (SELECT FROM %s t WHERE %s"
                    + " AND NOT (%s AND coalesce(t.stamp > s.at, false)))",
                of, seen, OLD, holdsAt("s.at"), versions.isFirst("t.since")));
    return String.format(
        "SELECT DISTINCT ON (%1$s, at) * FROM (SELECT *, count(*) OVER (PARTITION BY origin) AS points FROM (%2$s) s) s"
            + " WHERE NOT (starts AND points > 1 AND %3$s) ORDER BY %1$s, at, starts DESC, origin",
        keys, all, versions.isFirst("at"));
  }

  /** Whether {@code s} is a first version whose only time is that at which the next one begins. */
  private String isCrowdedOut(String seen) {
    return String.format(
        "NOT blank AND %s AND stamp >= till AND EXISTS (SELECT FROM %s t WHERE %s)"
            + " AND NOT EXISTS (SELECT FROM %s t WHERE %s AND t.at < s.till AND NOT t.marked)",
        versions.isFirst("since"), OLD, holdsAt("s.till"), seen, match.slots("t", "s"));
  }

  /**
   * The known points with their versions' values, and the late rows. A row whose time the key has
   * seen is no news, unless it beats that time's rows by a tie-breaker: then it follows at once.
   */
  private String points(String seen, Sightings sightings) {
    String same = match.slots("t", "s");
    String flagged =
        String.format(
            "SELECT s.*, met, met IS NOT NULL AS sighted, shown IS NOT NULL AS shown FROM %1$s s"
                + " LEFT JOIN (SELECT late_row, bool_or(NOT %2$s) AS met FROM %1$s s JOIN %3$s t ON %4$s AND t.at = s.at GROUP BY 1) a USING (late_row)"
                + " LEFT JOIN (SELECT DISTINCT late_row, true AS shown FROM %1$s s JOIN %5$s t ON %4$s AND t.stamp = s.at AND NOT %6$s) b USING (late_row)",
            LATE, sightings.isBeaten(), seen, same, OLD, shape.ranking.older("t", "s"));
    String placed =
        String.format(
            "SELECT DISTINCT ON (%1$s, point) s.*, CASE WHEN t.found OR sighted THEN greatest(t.since, s.at) + %2$s ELSE s.at END AS point"
                + " FROM (%3$s) s LEFT JOIN %4$s t ON %5$s AND t.stamp = s.at AND t.stamp < t.till"
                + " WHERE CASE WHEN sighted AND %6$s THEN NOT met ELSE NOT shown AND (t.found OR NOT sighted) END ORDER BY %1$s, point, age",
            keys, versions.unit(), flagged, OLD, same, sightings.areRanked());
    return String.format(
        "SELECT %1$s, s.at, s.origin, s.origin IS NULL AS marked, s.starts, s.starts AND t.repeats AS repeats, false AS late, NULL::bigint AS n"
            + " FROM %2$s s LEFT JOIN %3$s t ON t.origin = s.origin UNION ALL"
            + " SELECT %4$s, point, NULL, %5$s, false, false, true, n FROM (%6$s) s"
            + " WHERE NOT EXISTS (SELECT FROM %2$s t WHERE %7$s AND t.at = s.point)"
            + " AND EXISTS (SELECT FROM (SELECT %8$s, max(at) AS at FROM %2$s s GROUP BY %8$s) t WHERE %7$s AND t.at > s.point)",
        Sql.list(shape.loaded(), slot -> slot.of(shape.keys.contains(slot) ? "s" : "t")),
        KNOWN,
        OLD,
        Slot.list(shape.loaded(), "s"),
        shape.marked("s"),
        placed,
        same,
        keys);
  }

  /** The last point of each run of equal points, with what the whole run has. */
  private String runs() {
    return String.format(
        "steps AS (SELECT s.*, coalesce(CASE WHEN marked THEN NOT lag(marked) OVER w ELSE lag(marked) OVER w OR repeats OR %2$s END, true) AS begins"
            + " FROM %3$s s WINDOW w AS (PARTITION BY %1$s ORDER BY at)),"
            + " numbered AS (SELECT s.*, count(*) FILTER (WHERE begins) OVER (PARTITION BY %1$s ORDER BY at) AS run FROM steps s),"
            + " runs AS (SELECT DISTINCT ON (%1$s, run) s.*, min(at) OVER w AS began, min(origin) OVER w AS source,"
            + " bool_or(begins AND starts) OVER w AS fixed, bool_or(begins AND late) OVER w AS is_new, bool_or(late) OVER w AS has_late, max(n) OVER w AS late_n"
            + " FROM numbered s WINDOW w AS (PARTITION BY %1$s, run) ORDER BY %1$s, run, at DESC)",
        keys, differsFromTheOneBefore(), POINTS);
  }

  /** Each run's interval and number. The first run of an old version keeps that version's row. */
  private String bounds() {
    return String.format(
        "counted AS (SELECT s.*, count(*) FILTER (WHERE NOT marked) OVER w AS place, lead(began) OVER w AS next,"
            + " coalesce(lead(marked) OVER w, false) AS ended, lead(at) OVER w AS marker_at,"
            + " row_number() OVER (PARTITION BY source ORDER BY run) = 1 AS first_of_source"
            + " FROM runs s WINDOW w AS (PARTITION BY %1$s ORDER BY run)),"
            + " bounds AS (SELECT s.*, CASE WHEN place > 1 OR fixed OR marked THEN began WHEN %2$s THEN coalesce(t.since, %3$s) ELSE %3$s END AS valid_from,"
            + " place - 1 + coalesce(t.version, 1) AS version,"
            + " CASE WHEN source IS NOT NULL AND first_of_source THEN source WHEN place = 1 AND NOT marked THEN t.placeholder END AS kept"
            + " FROM counted s LEFT JOIN (SELECT %1$s, min(since) AS since, min(version) FILTER (WHERE NOT blank) AS version,"
            + " min(origin) FILTER (WHERE blank) AS placeholder FROM %4$s s GROUP BY %1$s) t ON %5$s)",
        keys, versions.isFirst("t.since"), versions.start(), OLD, match.slots("t", "s"));
  }

  private String versions() {
    String end = "coalesce(s.next, o.valid_to)";
    String rows =
        String.format(
            "SELECT %s, s.marked, s.ended, s.is_new, s.has_late, s.place, s.late_n AS n, s.valid_from, %s AS valid_to, s.version, s.kept AS origin"
                + " FROM bounds s LEFT JOIN %s o ON o.origin = s.source"
                + " LEFT JOIN (SELECT DISTINCT ON (%s) * FROM %3$s s WHERE NOT blank ORDER BY %4$s, since DESC) t ON %s",
            Sql.list(shape.loaded(), slot -> value(slot, end) + " AS " + slot.sql),
            end,
            OLD,
            keys,
            match.slots("t", "s"));
    return String.format(
        "SELECT s.*, t.valid_from AS was_from, %s AND t.version IS DISTINCT FROM s.version AS renumbered,"
            + " t.valid_to IS DISTINCT FROM s.valid_to OR t.found IS NULL AS reended,"
            + " t.found IS NULL OR t.since <> s.valid_from OR t.valid_to IS DISTINCT FROM s.valid_to OR %s AS changed"
            + " FROM (%s) s LEFT JOIN %s t ON t.origin = s.origin",
        versions.number.isPresent(), Slot.differ(shape.payload(), "s", "t"), rows, OLD);
  }

  /**
   * A slot's value in the version of the run {@code s}, which stems from the old version {@code o}.
   * The key's last version is {@code t}.
   */
  private String value(Slot slot, String end) {
    if (shape.keys.contains(slot)) {
      return slot.of("s");
    }
    ColumnType type = slot.column.type();
    if (slot.equals(timestamp)) {
      return String.format(
          "CASE WHEN o.found AND %1$s IS NOT DISTINCT FROM o.valid_to AND (NOT s.late OR %2$s) THEN %3$s"
              + " WHEN %2$s THEN %4$s WHEN s.late THEN %5$s WHEN %3$s IS NULL OR %7$s THEN %3$s ELSE least(%3$s, %6$s) END",
          end,
          "(s.ended AND " + shape.marker.isPresent() + ")",
          slot.of("o"),
          type.cast("s.marker_at"),
          slot.of("s"),
          type.cast("s.at"),
          versions.isFirst("s.at"));
    }
    if (shape.ranking.stored().contains(slot)
        || (slot.onChange != OnChange.KEEP && slot.onChange != OnChange.OVERWRITE)) {
      return slot.of("s");
    }
    String among =
        "first_value("
            + slot.of("s")
            + ") OVER (PARTITION BY "
            + keys
            + " ORDER BY s.marked, s.run";
    return slot.onChange == OnChange.OVERWRITE
        ? among + " DESC)"
        : String.format(
            "CASE WHEN o.found THEN %s WHEN t.found THEN %s ELSE %s) END",
            slot.of("o"), slot.of("t"), among);
  }

  /** Whether the old version {@code t} holds for the key of {@code s} at this time. */
  private String holdsAt(String time) {
    return String.format(
        "%1$s AND NOT t.blank AND %2$s >= t.since AND %2$s < t.till", match.slots("t", "s"), time);
  }

  private String differsFromTheOneBefore() {
    return Slot.differ(
        shape.tracked(), slot -> slot.of("s"), slot -> "lag(" + slot.of("s") + ") OVER w");
  }

  /** Whether the row of this alias has a key that the table has. */
  private String among(String table, String alias) {
    return "EXISTS (SELECT FROM " + table + " s WHERE " + match.slots(alias, "s") + ")";
  }
}
