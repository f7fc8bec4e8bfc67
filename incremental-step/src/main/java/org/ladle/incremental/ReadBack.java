package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.TableName;

/**
 * Row security, rules and triggers can drop or change a write without an error. So the database
 * counts what it has written, and where any of them is at work the rows are read back.
 */
final class ReadBack {
  private final Load load;
  private final TargetRows target;
  private final Delta delta;
  private final boolean needed;

  ReadBack(Load load, TargetRows target, Delta delta) {
    this.load = load;
    this.target = target;
    this.delta = delta;
    needed = load.counts.inserted + load.counts.updated > 0 && isNeeded(load, target);
  }

  /** MySQL hides a table's triggers from those who may not create one. */
  static boolean isNeeded(Load load, TargetRows target) {
    return target.target.table.isPresent()
        && (!load.session.dialect().isPostgres()
            || load.session.holds(
                String.format(
                    "EXISTS (WITH RECURSIVE family (id) AS (SELECT %s::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id)"
                        + " SELECT FROM family JOIN pg_class c ON c.oid = id WHERE relhasrules OR row_security_active(id)"
                        + " OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = id AND NOT tgisinternal AND tgenabled <> 'D'))",
                    target.target.name.regclass())));
  }

  static void requireCount(TableName table, long written, long planned) {
    if (written < planned) {
      throw new LadleException(TEXT.get("write.short", table, written, planned));
    }
  }

  /**
   * Checks new rows. A trigger may put a row into an inheriting table, and the count then lacks it.
   *
   * @param condition which row {@code t} of its key each row {@code s} of the delta has become
   */
  void inserted(long written, long planned, String condition) {
    requireCount(
        target.target.name,
        needed
            ? target.joining(
                delta.match, () -> load.session.number("SELECT count(*)" + pairs(condition)))
            : written,
        planned);
    requireValues(condition);
  }

  /** The same for changed rows. MySQL can drop no write, and may count only rows that differed. */
  void updated(long written, long planned, String condition) {
    if (load.session.dialect().isPostgres()) {
      requireCount(target.target.name, written, planned);
    }
    requireValues(condition);
  }

  private void requireValues(String condition) {
    List<Slot> slots = load.shape.followed();
    if (!needed || !changedRow(slots, condition).isPresent()) {
      return;
    }
    for (Slot slot : slots) {
      Optional<String> key = changedRow(Collections.singletonList(slot), condition);
      if (key.isPresent()) {
        throw new LadleException(
            TEXT.get("write.changed", target.target.name, slot.column.name(), key.get()));
      }
    }
  }

  private Optional<String> changedRow(List<Slot> slots, String condition) {
    String query =
        String.format(
            "SELECT %s%s AND %s LIMIT 1",
            Shape.named(load.shape.keys, "s"),
            pairs(condition),
            Slot.differ(slots, slot -> slot.of("s"), slot -> "t." + slot.column.sql()));
    return target.joining(delta.match, () -> load.session.text(query));
  }

  private String pairs(String condition) {
    return String.format(
        " FROM %s t JOIN %s s ON %s WHERE %s",
        target.target.name.sql(), Merge.DELTA, delta.joins("t"), condition);
  }
}
