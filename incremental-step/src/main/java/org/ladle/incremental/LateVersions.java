package org.ladle.incremental;

import java.util.Map;
import org.ladle.database.Column;

/** Brings a {@link Timeline} into the delta, and into the target. */
final class LateVersions {
  /** In the delta, the run of a late change. No statement for the newer rows acts on it. */
  private static final int RUN = -1;

  private static final String VERSIONS = " FROM " + Timeline.VERSIONS + " s WHERE NOT s.marked";

  private final Merge merge;
  private final Load load;
  private final Shape shape;
  private final Versions versions;
  private final KeyMatch match;

  LateVersions(Merge merge, Versions versions, KeyMatch match) {
    this.merge = merge;
    this.load = merge.load;
    this.shape = merge.shape;
    this.versions = versions;
    this.match = match;
  }

  /** Makes a table of the keys' last versions show them as they will be. */
  void replaceIn(String last) {
    String keys = Slot.list(shape.keys, "s");
    load.hashed(
        () ->
            load.session.update(
                String.format(
                    "DELETE FROM %1$s t WHERE EXISTS (SELECT%2$s AND %3$s);"
                        + " INSERT INTO %1$s (%4$s, found, scoped, blank, gone, valid_from, valid_to, version)"
                        + " SELECT DISTINCT ON (%5$s) %4$s, true, true, false, ended, valid_from, valid_to, version%2$s ORDER BY %5$s, valid_from DESC",
                    last, VERSIONS, match.slots("t", "s"), Slot.names(shape.loaded()), keys)));
  }

  /** Adds a row for each version that a late row makes or changes, and each that it ends. */
  void addToDelta() {
    load.session.execute(
        String.format(
            "INSERT INTO %1$s (%2$s, n, run, op) SELECT %2$s, n, %3$s,"
                + " CASE WHEN marked THEN 'delete' WHEN place = 1 AND NOT known THEN 'insert' ELSE 'update' END"
                + " FROM (SELECT s.*, count(origin) OVER (PARTITION BY %4$s) > 0 AS known FROM %5$s s) s"
                + " WHERE CASE WHEN marked THEN is_new AND place > 0 ELSE has_late AND changed END",
            Merge.DELTA,
            Slot.names(shape.loaded()),
            RUN,
            Slot.list(shape.keys, "s"),
            Timeline.VERSIONS));
  }

  /**
   * Versions shrink before others grow, and pass through numbers that none has, so that the table's
   * constraints hold after each row.
   */
  void write() {
    long highest = load.session.number("SELECT max(s.version)" + VERSIONS);
    Map<Column, String> shrunk = merge.updated();
    shrunk.putAll(versions.ending("s.valid_to"));
    versions.number.ifPresent(
        number ->
            shrunk.put(
                number, "s.version + CASE WHEN s.renumbered THEN " + highest + " ELSE 0 END"));
    merge.managed.deleted.ifPresent(
        column ->
            shrunk.put(
                column,
                "CASE WHEN s.reended THEN "
                    + deletion(column)
                    + " ELSE t."
                    + column.sql()
                    + " END"));
    update(shrunk);
    update(versions.values("s.valid_from", "s.valid_to", "s.version"));

    Map<Column, String> added = versions.values("s.valid_from", "s.valid_to", "s.version");
    merge.managed.deleted.ifPresent(column -> added.put(column, deletion(column)));
    String rows = VERSIONS + " AND s.origin IS NULL";
    requireAll(merge.insert(added, rows + " ORDER BY s.valid_from"), rows);
  }

  private String deletion(Column column) {
    return String.format(
        "CASE WHEN s.ended THEN %s ELSE %s END",
        merge.managed.deletion(true).get(column), merge.managed.deletion(false).get(column));
  }

  private void update(Map<Column, String> values) {
    String touched = "s.origin IS NOT NULL AND (s.changed OR s.renumbered)";
    String statement =
        load.sql.update(
            merge.target.target.name,
            values,
            Timeline.VERSIONS,
            String.format(
                "%s AND %s AND t.%s IS NOT DISTINCT FROM s.was_from AND %s",
                match.columns("t", "s"), merge.target.isReal("t"), versions.from.sql(), touched));
    requireAll(
        merge.target.joining(match, () -> load.session.update(statement)),
        VERSIONS + " AND " + touched);
  }

  private void requireAll(long written, String rows) {
    ReadBack.requireCount(
        merge.target.target.name, written, load.session.number("SELECT count(*)" + rows));
  }
}
