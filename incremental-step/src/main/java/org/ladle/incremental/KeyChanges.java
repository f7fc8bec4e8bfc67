package org.ladle.incremental;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.ladle.database.Column;
import org.ladle.database.Sql;

/**
 * Rows that stay the same row under a new key. They are merged under the old one, and renamed last.
 */
final class KeyChanges {
  private final Load load;
  private final Shape shape;
  private final Delivery delivery;

  /** Temporary tables of old keys, each with the slots whose {@link #changed} values it holds. */
  private final Map<String, List<Slot>> tables = new LinkedHashMap<>();

  KeyChanges(Load load, Delivery delivery) {
    this.load = load;
    this.shape = load.shape;
    this.delivery = delivery;
  }

  /** The column for a slot's new value. */
  static String changed(Slot slot) {
    return "new_" + slot.sql;
  }

  /** Takes a query for old keys and new values; gives its table, unless it has no row. */
  Optional<String> add(List<Slot> slots, String query) {
    String table = "ladle_key_change_" + tables.size();
    if (load.hashed(() -> load.materialize(table, query)) == 0) {
      return Optional.empty();
    }
    tables.put(table, slots);
    return Optional.of(table);
  }

  /** The same where rows are staged under the new key. A key that is in use stays as it is. */
  void addAndFollow(Slot slot, String query) {
    Stage stage = delivery.stage;
    String old = Sql.all(shape.keys, key -> same(key, key.of("t"), key.of("s")));
    String renamed =
        Sql.all(
            shape.keys,
            key -> same(key, key.of("t"), "s." + (key.equals(slot) ? changed(key) : key.sql)));
    add(
            Collections.singletonList(slot),
            String.format(
                "SELECT * FROM (%s) s WHERE NOT EXISTS (SELECT FROM %s t WHERE %s) AND NOT EXISTS (SELECT FROM %s t WHERE %s)",
                query, stage.table, old, delivery.target.all(), renamed))
        .ifPresent(
            table ->
                load.hashed(
                    () ->
                        load.session.update(
                            String.format(
                                "UPDATE %s t SET %s = %s FROM %s s WHERE %s",
                                stage.table, slot.sql, slot.of("s"), table, renamed))));
  }

  private static String same(Slot key, String left, String right) {
    return Sql.equalOrBothNull(key.column.type().cast(left), key.column.type().cast(right));
  }

  void addTo(Corrections corrections) {
    tables.keySet().forEach(corrections::touch);
  }

  /** Renames the rows in the target, and in the delta for whoever lists the changes. */
  void write() {
    TargetRows target = delivery.target;
    tables.forEach(
        (table, slots) -> {
          KeyMatch match = new KeyMatch(load.session, table, shape.keys);
          if (!load.dry) {
            String update =
                load.sql.update(
                    target.target.name,
                    assignments(slots, slot -> slot.column),
                    table,
                    match.columns("t", "s") + " AND " + target.isReal("t"));
            target.joining(match, () -> load.session.update(update));
          }
          String listed =
              load.sql.update(
                  load.temporary(Merge.DELTA),
                  assignments(slots, slot -> slot.column.named(slot.sql)),
                  table,
                  match.slots("t", "s"));
          load.hashed(() -> load.session.update(listed));
        });
  }

  private static Map<Column, String> assignments(List<Slot> slots, Function<Slot, Column> column) {
    Map<Column, String> values = new LinkedHashMap<>();
    slots.forEach(slot -> values.put(column.apply(slot), "s." + changed(slot)));
    return values;
  }
}
