package org.ladle.incremental;

import java.util.List;
import java.util.function.Function;
import org.ladle.database.ColumnType;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/** The join condition for the keys of a temporary table, where NULL equals NULL. */
final class KeyMatch {
  private final List<Slot> keys;

  /** Only these take the NULL-safe form, since no index can serve it. */
  private final List<Slot> holdingNull;

  KeyMatch(Session session, String table, List<Slot> keys) {
    this.keys = keys;
    holdingNull =
        Slot.where(
            keys,
            key ->
                !key.column.isNotNull()
                    && !key.constant.isPresent()
                    && session.holds(
                        "EXISTS (SELECT 1 FROM "
                            + table
                            + " s WHERE "
                            + key.of("s")
                            + " IS NULL)"));
  }

  boolean usesIndexes() {
    return holdingNull.isEmpty();
  }

  /** Joins it to a relation that has the same slots. */
  String slots(String other, String own) {
    return on(slot -> slot.of(other), own);
  }

  /** Joins it to a table that has the slots' columns. */
  String columns(String table, String own) {
    return on(slot -> table + "." + slot.column.sql(), own);
  }

  private String on(Function<Slot, String> other, String own) {
    return Sql.all(
        keys,
        key -> {
          ColumnType type = key.column.type();
          return holdingNull.contains(key)
              ? type.dialect().equalOrBothNull(type.cast(other.apply(key)), type.cast(key.of(own)))
              : other.apply(key) + " = " + key.of(own);
        });
  }
}
