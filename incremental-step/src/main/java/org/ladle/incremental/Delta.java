package org.ladle.incremental;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.ladle.database.Column;

/** The finished difference between source and target, and the statements that join it by key. */
final class Delta {
  final KeyMatch match;

  private final Load load;
  private final TargetRows target;
  private final Map<String, Long> counts = new HashMap<>();

  Delta(Load load, TargetRows target) {
    this.load = load;
    this.target = target;
    load.session.query(
        "SELECT op, count(*) FROM " + Merge.DELTA + " GROUP BY 1",
        row -> counts.merge(row.getString(1), row.getLong(2), Long::sum));
    if (count("stale") > 0) {
      load.session.execute("DELETE FROM " + Merge.DELTA + " WHERE op = 'stale'");
    }
    load.sql.analyze(load.session, Merge.DELTA, Slot.names(load.shape.keys) + ", op");
    match = new KeyMatch(load.session, Merge.DELTA, load.shape.keys);
  }

  /** The number of rows with this change: insert, update, delete, or stale for none. */
  long count(String change) {
    return counts.getOrDefault(change, 0L);
  }

  /** Whether the target's row of this alias has the key of the delta's row {@code s}. */
  String joins(String alias) {
    return match.columns(alias, "s") + " AND " + target.isReal(alias);
  }

  /** The number of its rows {@code s} that meet a condition. */
  long countWhere(String condition) {
    return load.session.number("SELECT count(*) FROM " + Merge.DELTA + " s WHERE " + condition);
  }

  /**
   * Updates the target's rows {@code t} from the delta's rows {@code s} that meet a condition, and
   * gives their number. With nothing to set, no number of rows is too few.
   */
  long update(Map<Column, String> values, String condition) {
    return values.isEmpty()
        ? Long.MAX_VALUE
        : run(
            load.sql.update(
                target.target.name, values, Merge.DELTA, joins("t") + " AND " + condition));
  }

  long delete() {
    return run(
        load.sql.delete(target.target.name, "t", Optional.of(Merge.DELTA + " s"))
            + " WHERE "
            + joins("t")
            + " AND s.op = 'delete'");
  }

  private long run(String statement) {
    return target.joining(match, () -> load.session.update(statement));
  }
}
