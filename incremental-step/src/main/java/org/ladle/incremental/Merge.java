package org.ladle.incremental;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ladle.database.Column;
import org.ladle.database.Session;
import org.ladle.incremental.Choices.Deletes;

/**
 * Compares a delivery with the target, and writes the difference. Between the two, the difference
 * stands in {@link #DELTA}: the loaded slots, the staged row's {@code n}, and its change, {@code
 * op}.
 */
abstract class Merge {
  static final String DELTA = "ladle_delta";

  final Load load;
  final Session session;
  final Shape shape;
  final Managed managed;
  final TargetRows target;
  final Stage stage;
  final DeletedKeys deletedKeys;

  Merge(Load load, Delivery delivery) {
    this.load = load;
    this.session = load.session;
    this.shape = load.shape;
    this.managed = load.plan.managed;
    this.target = delivery.target;
    this.stage = delivery.stage;
    this.deletedKeys = new DeletedKeys(load, delivery);
  }

  /**
   * Fills the delta with the changes that the staged rows ask for, and gives the number of stale
   * rows that it has left out.
   */
  abstract long compare();

  /** The delta's other columns for the row {@code t} of the target, whose key the source lacks. */
  abstract Map<String, String> ofMissingRow();

  /** The delta's other columns for a row that is put right where it stands. */
  abstract Map<String, String> ofCorrectedRow();

  abstract void write(Delta delta);

  /** Notes, once the delta is in, what later runs must know and the target does not show. */
  void remember() {
    deletedKeys.record();
  }

  /** Whether a staged row may replace the target's whatever their ranks. */
  final String wins(String targetAlias) {
    boolean returns = load.plan.deletes(Deletes.MISSING);
    return "("
        + load.plan.sourceWins()
        + " OR "
        + targetAlias
        + ".blank OR ("
        + returns
        + " AND "
        + targetAlias
        + ".gone))";
  }

  /** The columns of these slots, with their values in the delta's row {@code s}. */
  static Map<Column, String> values(List<Slot> slots) {
    Map<Column, String> values = new LinkedHashMap<>();
    slots.forEach(slot -> values.put(slot.column, slot.of("s")));
    return values;
  }

  /** What an update sets. Columns that are kept come with the target's own values. */
  final Map<Column, String> updated() {
    return values(
        Slot.where(shape.payload(), slot -> slot.column.origin() != Column.Default.IDENTITY));
  }

  /** What a row gets that is deleted and stays. A marker leaves its rank, to beat older rows. */
  final Map<Column, String> tombstone() {
    Map<Column, String> values = managed.deletion(true);
    if (shape.marker.isPresent()) {
      values.putAll(values(shape.storedRanks()));
    }
    return values;
  }

  /** Inserts the rows {@code s} that FROM and WHERE give, and gives their number. */
  final long insert(Map<Column, String> more, String rows) {
    Map<Column, String> values = values(shape.loaded());
    values.putAll(managed.ofNewRow());
    values.putAll(more);
    return session.update(load.sql.insert(target.target.name, values) + rows);
  }
}
