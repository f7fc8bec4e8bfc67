package org.ladle.incremental;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ladle.database.Column;
import org.ladle.database.ColumnType.Family;

/**
 * Which of several rows of a key is the newest. NULL is the lowest value, and text goes by code
 * point, as in the Sorted Duplicate Filter.
 */
final class Ranking {
  final List<Slot> slots;
  final Set<Slot> lowestWins;

  /** The slots in the order in which they decide: the timestamp, then the tie-breakers. */
  Ranking(List<Slot> slots, Set<Slot> lowestWins) {
    this.slots = slots;
    this.lowestWins = lowestWins;
  }

  /** The leading slots that the target holds too, so that its row can be ranked as well. */
  List<Slot> stored() {
    int count = 0;
    while (count < slots.size() && slots.get(count).onChange.follows()) {
      count++;
    }
    return slots.subList(0, count);
  }

  /** Whether the target's row can be told from all that rank differently. */
  boolean isStoredUpTo(Optional<Column> watermark) {
    // Rows are read in the watermark's order, so a run never sees a row without the higher ones.
    List<Slot> rest = slots.subList(stored().size(), slots.size());
    return rest.isEmpty()
        || (rest.get(0).field.equals(watermark) && !lowestWins.contains(rest.get(0)));
  }

  /** ORDER BY terms that put the newest row first. The rows' own content settles a full tie. */
  String newestFirst(String alias, List<Slot> content) {
    Statements sql = Statements.of(content.get(0));
    return slots.stream()
            .map(slot -> term(slot, alias) + sql.direction(lowestWins.contains(slot)) + ", ")
            .collect(joining())
        + sql.byContent(content, alias);
  }

  /** Whether a row ranks below the target's. */
  String older(String row, String target) {
    StringBuilder cases = new StringBuilder();
    for (Slot slot : stored()) {
      boolean lowest = lowestWins.contains(slot);
      cases.append(
          String.format(
              " WHEN coalesce(%1$s <> %2$s, (%1$s IS NULL) <> (%2$s IS NULL)) THEN coalesce(%1$s < %2$s, %1$s IS NULL)",
              term(slot, lowest ? target : row), term(slot, lowest ? row : target)));
    }
    return cases.length() == 0 ? "false" : "CASE" + cases + " ELSE false END";
  }

  /** A slot's value as it is compared. */
  static String term(Slot slot, String alias) {
    return slot.column.type().family() == Family.TEXT
        ? Statements.of(slot).byCodePoint(slot.of(alias))
        : slot.of(alias);
  }

  boolean contains(Slot slot) {
    return slots.contains(slot);
  }
}
