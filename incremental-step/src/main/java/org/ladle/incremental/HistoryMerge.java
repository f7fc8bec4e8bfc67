package org.ladle.incremental;

import static java.util.stream.Collectors.joining;
import static org.ladle.incremental.LoadSettings.KEEP;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.Sql;
import org.ladle.incremental.Choices.OnChange;

/**
 * The merge for a target with type 2 history. A key's staged rows are laid behind its last version,
 * oldest first, and cut into runs of equal rows. Run 0 continues the last version. Each later run
 * begins a version, or, if it is one of markers, ends one. Rows from before the last version find
 * their place in a {@link Timeline} first.
 */
final class HistoryMerge extends Merge {
  private static final String LAST = "ladle_last";
  private static final String BEFORE = "ladle_before";
  private static final String RANKED = "ladle_ranked";
  private static final String FRESH = "(SELECT * FROM " + RANKED + " WHERE fresh)";

  private final Versions versions;
  private final String keys;
  private final KeyMatch match;
  private Optional<LateVersions> late = Optional.empty();

  HistoryMerge(Load load, Delivery delivery, Versions versions) {
    super(load, delivery);
    this.versions = versions;
    this.keys = Slot.list(shape.keys, "s");
    this.match = new KeyMatch(session, stage.table, shape.keys);
  }

  @Override
  long compare() {
    String last =
        String.format(
            "SELECT DISTINCT ON (%1$s) * FROM %2$s t WHERE EXISTS (SELECT 1 FROM %3$s s WHERE %4$s) ORDER BY %1$s, t.valid_from DESC NULLS LAST",
            Slot.list(shape.keys, "t"), target.all(), stage.table, match.slots("t", "s"));
    target.joining(match, () -> load.materialize(LAST, last));
    MergedKeys merged = new MergedKeys(load, stage);
    merged.refuseAmongStaged();
    merged.refuseAgainst(LAST, match);
    refuseStartsAtAnOpenEnd();

    String withLast = " LEFT JOIN " + LAST + " t ON " + match.slots("t", "s");
    load.hashed(() -> load.materialize(RANKED, ranked(withLast)));
    long placed = keepsTimeline() ? placeLateRows() : 0;
    load.hashed(
        () -> load.materialize(DELTA, "WITH " + steps(withLast) + ", " + runs() + " " + changes()));
    late.ifPresent(LateVersions::addToDelta);
    return session.number(
            String.format(
                "SELECT (SELECT count(*) FROM %s s) - (SELECT count(*) FROM %s s)",
                stage.good(), FRESH))
        - placed;
  }

  /** No change could follow such a version at its own time. */
  private void refuseStartsAtAnOpenEnd() {
    Optional<String> key =
        stage.first(
            Shape.named(shape.keys, "s"),
            " FROM " + LAST + " s WHERE s.valid_from > " + OpenEnds.HORIZON);
    if (key.isPresent()) {
      throw new LadleException(
          TEXT.get("history.far_start", key.get(), target.target.name, versions.from.name()));
    }
  }

  /** A reload of a period deletes nothing, so it cannot follow markers. */
  private boolean keepsTimeline() {
    return load.plan.placesLateVersions()
        && (load.plan.deletes.isPresent() || !shape.marker.isPresent());
  }

  private long placeLateRows() {
    Sightings sightings = new Sightings(load, target, versions);
    // The timestamp of a last version is about to give way to a newer one.
    load.materialize(
        BEFORE,
        String.format(
            "SELECT %s, %s AS at, false AS marked%s FROM %s s WHERE NOT s.gone AND NOT s.blank",
            keys, Timeline.time(shape, versions, "s"), sightings.tieBreakers(), LAST));
    String passed =
        String.format(
            "(SELECT * FROM %s s WHERE NOT fresh AND NOT EXISTS (SELECT FROM %s t WHERE %s AND %s = %s))",
            RANKED,
            FRESH,
            match.slots("t", "s"),
            shape.timestamp.get().of("t"),
            shape.timestamp.get().of("s"));
    long placed = new Timeline(load, target, versions, match).place(passed, sightings);
    late = placed > 0 ? Optional.of(new LateVersions(this, versions, match)) : Optional.empty();
    late.ifPresent(rows -> rows.replaceIn(LAST));
    return placed;
  }

  @Override
  void remember() {
    super.remember();
    if (!keepsTimeline()) {
      return;
    }
    Sightings sightings = new Sightings(load, target, versions);
    String points =
        String.format(
            " UNION ALL SELECT %s, at, marked%s FROM %s s WHERE NOT EXISTS (SELECT FROM %s t WHERE %s AND t.at = s.at)",
            keys,
            sightings.tieBreakers(),
            Timeline.POINTS,
            sightings.rows(),
            match.slots("t", "s"));
    String times =
        String.format(
            "SELECT %s, %s AS at, %s AS marked%s FROM %s s UNION ALL TABLE %s%s",
            keys,
            Timeline.time(shape, versions, "s"),
            shape.marked("s"),
            sightings.tieBreakers(),
            RANKED,
            BEFORE,
            late.isPresent() ? points : "");
    sightings.record(
        match,
        "SELECT * FROM (" + times + ") s WHERE at > " + versions.start(),
        "SELECT " + keys + " FROM " + RANKED + " s WHERE unversioned");
  }

  /**
   * The staged rows that count, numbered by {@code age} from the newest. Those that the target has
   * not passed yet are {@code fresh}.
   */
  private String ranked(String withLast) {
    String order = shape.ranking.newestFirst("s", shape.slots);
    // A later run could not tell apart the rows that rank the same in the target's columns.
    String version =
        keys
            + shape.ranking.stored().stream()
                .map(slot -> ", " + Ranking.term(slot, "s"))
                .collect(joining());
    return String.format(
        "SELECT s.*, t.found IS NULL AS unversioned, (t.found IS NULL OR t.blank OR NOT %7$s OR (s.age = 1 AND %8$s))"
            + " AND (NOT %10$s OR (s.age = 1 AND %11$s)) AND (t.blank AND s.leads) IS NOT TRUE AS fresh"
            + " FROM (SELECT s.*, row_number() OVER w AS age, first_value(%1$s) OVER w AS ends, %12$s AS leads"
            + " FROM (SELECT DISTINCT ON (%2$s) * FROM %3$s s ORDER BY %4$s, %5$s) s WINDOW w AS (PARTITION BY %4$s ORDER BY %5$s)) s%6$s"
            + " WHERE NOT (%1$s AND t.found IS NOT NULL AND t.scoped IS NOT TRUE) AND (%9$s OR NOT s.ends)",
        shape.marked("s"),
        version,
        stage.good(),
        keys,
        order,
        withLast + deletedKeys.join(match),
        shape.ranking.older("s", "t"),
        wins("t"),
        load.plan.deletes.isPresent(),
        deletedKeys.buries(),
        load.plan.sourceWins(),
        leads());
  }

  /** Whether {@code s} is a marker that no row of its key precedes. It ends no placeholder. */
  private String leads() {
    return shape.marker.isPresent() && target.placeholders.exist()
        ? "bool_and("
            + shape.marked("s")
            + ") OVER (w ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)"
        : "false";
  }

  /** Each fresh row beside the state that it follows. */
  private String steps(String withLast) {
    List<Slot> tracked = shape.tracked();
    return String.format(
        "steps AS (SELECT %1$s, s.n, s.age, %2$s AS marked, %3$s AS moment, t.found, coalesce(t.blank, false) AS blank,"
            + " CASE WHEN t.blank THEN 1 ELSE coalesce(t.version, 0) END AS last_version,"
            + " CASE WHEN t.found IS NULL THEN %4$s WHEN t.gone THEN t.valid_to ELSE greatest(t.valid_from, %4$s) + %5$s END AS earliest,"
            + " coalesce(lag(NOT %2$s) OVER w, NOT t.gone, false) AS after_live,"
            + " CASE WHEN lag(1) OVER w IS NULL THEN NOT t.blank AND %6$s ELSE %7$s END AS differs,"
            + " (t.blank AND %8$s) OR %9$s AS touches"
            + " FROM %10$s s%11$s WINDOW w AS (PARTITION BY %12$s ORDER BY s.age DESC))",
        Sql.list(shape.loaded(), slot -> value(slot) + " AS " + slot.sql),
        shape.marked("s"),
        moment(),
        versions.start(),
        versions.unit(),
        Slot.differ(tracked, "s", "t"),
        Slot.differ(tracked, slot -> slot.of("s"), slot -> "lag(" + slot.of("s") + ") OVER w"),
        versions.number.isPresent(),
        Slot.differ(shape.payload(), this::value, slot -> slot.of("t")),
        FRESH,
        withLast,
        keys);
  }

  /** The last row of each run, with the time at which the run begins. No interval is empty. */
  private String runs() {
    return String.format(
        "numbered AS (SELECT s.*, count(*) FILTER (WHERE CASE WHEN marked THEN after_live ELSE NOT after_live OR differs END)"
            + " OVER (PARTITION BY %1$s ORDER BY age DESC) AS run FROM steps s),"
            + " runs AS (SELECT DISTINCT ON (%1$s, run) s.*, first_value(moment) OVER w AS began, first_value(after_live) OVER w AS replaces"
            + " FROM numbered s WINDOW w AS (PARTITION BY %1$s, run ORDER BY age DESC) ORDER BY %1$s, run, age),"
            + " timed AS (SELECT s.*, greatest(earliest + (run - 1) * %2$s,"
            + " max(began - run * %2$s) FILTER (WHERE run > 1 OR (run = 1 AND found)) OVER w + run * %2$s) AS valid_from,"
            + " last_version + count(*) FILTER (WHERE run > 0 AND NOT marked) OVER w AS version"
            + " FROM runs s WINDOW w AS (PARTITION BY %1$s ORDER BY run))",
        keys, versions.unit());
  }

  private String changes() {
    return String.format(
        "SELECT %s, n, run, blank, valid_from, coalesce(lead(valid_from) OVER (PARTITION BY %s ORDER BY run), %s) AS valid_to, version,"
            + " CASE WHEN marked THEN 'delete' WHEN replaces THEN 'update' ELSE 'insert' END AS op"
            + " FROM timed s WHERE run > 0 OR (touches AND NOT marked)",
        Slot.list(shape.loaded(), "s"), keys, versions.end());
  }

  /** A slot's value in a version: kept from the first, overwritten by the newest, or its own. */
  private String value(Slot slot) {
    if (shape.keys.contains(slot) || shape.ranking.stored().contains(slot)) {
      return slot.of("s");
    }
    String among =
        "first_value("
            + slot.of("s")
            + ") OVER (PARTITION BY "
            + keys
            + " ORDER BY "
            + shape.marker.map(any -> shape.marked("s") + ", ").orElse("")
            + "s.age";
    switch (slot.onChange) {
      case KEEP:
        return "CASE WHEN NOT t.blank THEN " + slot.of("t") + " ELSE " + among + " DESC) END";
      case OVERWRITE:
        return among + ")";
      default:
        return slot.of("s");
    }
  }

  /** When a row came to be: its timestamp, or now where that is no time or lies far ahead. */
  private String moment() {
    return shape
        .timestamp
        .filter(slot -> slot.column.type().family().isCalendar())
        .map(
            slot ->
                String.format(
                    "CASE WHEN %1$s <= " + Versions.LATEST + " THEN %2$s ELSE %3$s END",
                    slot.of("s"),
                    versions.from.type().cast(slot.of("s")),
                    now()))
        .orElse(now());
  }

  private String now() {
    return versions.from.type().cast("statement_timestamp()");
  }

  @Override
  Map<String, String> ofMissingRow() {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("run", "1");
    values.put("valid_from", "greatest(" + now() + ", t.valid_from + " + versions.unit() + ")");
    return values;
  }

  @Override
  Map<String, String> ofCorrectedRow() {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("run", "0");
    values.put("blank", "false");
    return values;
  }

  @Override
  void write(Delta delta) {
    if (load.counts.changed() == 0) {
      return;
    }
    if (new Rebuild(load, target, delta).isPastThreshold()) {
      load.context.log(TEXT.get("rebuild.not", TEXT.get("rebuild.not.history")));
    }
    late.ifPresent(LateVersions::write);
    ReadBack check = new ReadBack(load, target, delta);
    String isOpen = versions.isOpen("t." + versions.to.sql());
    if (target.placeholders.exist()) {
      Map<Column, String> filled = updated();
      filled.putAll(versions.values(versions.start(), versions.end(), "1"));
      String blank = "s.run = 0 AND s.blank";
      check.updated(delta.update(filled, blank), delta.countWhere(blank), blank);
    }
    String continued = "s.run = 0 AND NOT s.blank";
    check.updated(
        delta.update(updated(), continued + " AND " + isOpen),
        delta.countWhere(continued),
        continued + " AND " + isOpen);

    List<Slot> overwritten =
        Slot.where(shape.payload(), slot -> slot.onChange == OnChange.OVERWRITE);
    delta.update(
        values(overwritten),
        "s.run >= 0 AND s.op <> 'delete' AND "
            + Slot.differ(overwritten, slot -> slot.of("s"), slot -> "t." + slot.column.sql()));
    ReadBack.requireCount(
        target.target.name,
        delta.update(versions.ending("s.valid_from"), "s.run = 1 AND " + isOpen),
        delta.countWhere("s.run = 1 AND s.op <> 'insert'"));
    String begun = "s.run > 0 AND s.op <> 'delete'";
    check.inserted(
        insert(
            versions.values("s.valid_from", "s.valid_to", "s.version"),
            " FROM " + DELTA + " s WHERE " + begun),
        delta.countWhere(begun),
        begun + " AND t." + versions.from.sql() + " = s.valid_from");
    delta.update(tombstone(), "s.op = 'delete' AND t." + versions.to.sql() + " = s.valid_from");
  }
}
