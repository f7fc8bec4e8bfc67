package org.ladle.incremental;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;

/**
 * The times of rows that a table with history has taken in and does not show: those that changed
 * nothing, and markers. A version that arrives late holds only until the next of them. With loaded
 * tie-breakers all rows are noted, each with its own, since a version shows only its last row's.
 */
final class Sightings {
  private static final String NEW = "ladle_new_sightings";

  private static final Slot MARKED =
      SideTable.own(Slot.internal("marked", new Column("marked", ColumnType.BOOLEAN, false)));

  private final Load load;
  private final TargetRows target;
  private final Versions versions;
  private final Ranking ties;
  private final SideTable table;

  Sightings(Load load, TargetRows target, Versions versions) {
    this.load = load;
    this.target = target;
    this.versions = versions;
    Slot at = SideTable.own(Slot.internal("at", versions.from.named("at")));
    Shape shape = load.shape;
    List<Slot> ranks = Slot.where(shape.storedRanks(), slot -> !slot.equals(shape.timestamp.get()));
    ties = new Ranking(ranks, shape.ranking.lowestWins);
    List<Slot> others = new ArrayList<>(Arrays.asList(at, MARKED));
    ranks.forEach(
        slot -> others.add(SideTable.own(slot.in(slot.column.named("by_" + slot.column.name())))));
    table = SideTable.of(load.session, load.plan, "seen", others);
  }

  /** The tie-breakers of {@code s}, each with a comma before it. */
  String tieBreakers() {
    return ties.slots.stream().map(slot -> ", " + slot.of("s")).collect(joining());
  }

  boolean areRanked() {
    return !ties.slots.isEmpty();
  }

  /** Whether the sighting {@code t} loses against the row {@code s} of the same time. */
  String isBeaten() {
    return ties.older("t", "s");
  }

  /** The key's slots, {@code at}, {@code marked} and the tie-breakers. */
  String rows() {
    return "(SELECT * FROM " + table.rows() + " r WHERE " + !target.isNew() + ")";
  }

  /**
   * Notes the times that the target, as it is now, does not show.
   *
   * @param times a query with the columns of {@link #rows}
   * @param unversioned a query for the keys that had no version before this run
   */
  void record(KeyMatch match, String times, String unversioned) {
    if (target.isNew()) {
      table.clear();
    } else if (table.exists()) {
      // Their rows have been removed by hand, and their times speak of nothing.
      table.delete(
          "(" + unversioned + ")", match.columns("t", "s") + " AND NOT t." + MARKED.column.sql());
    }
    String stamp = versions.from.type().cast("t." + load.shape.timestamp.get().column.sql());
    String hidden =
        String.format(
            "SELECT DISTINCT * FROM (%s) s WHERE NOT EXISTS (SELECT FROM %s t WHERE %s AND %s AND NOT s.marked"
                + " AND (t.%s = s.at OR (%s = s.at AND coalesce(s.at < t.%s, true))))"
                + " AND NOT EXISTS (SELECT FROM %s t WHERE %s AND t.at = s.at AND t.marked = s.marked AND NOT %s)",
            times,
            target.target.name.sql(),
            !areRanked(),
            match.columns("t", "s"),
            versions.from.sql(),
            stamp,
            versions.to.sql(),
            table.rows(),
            match.slots("t", "s"),
            isBeaten());
    if (target.joining(match, () -> load.materialize(NEW, hidden)) > 0) {
      table.ensure();
      table.insert(" FROM " + NEW + " s");
    }
  }
}
