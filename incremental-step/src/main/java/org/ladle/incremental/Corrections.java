package org.ladle.incremental;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ladle.database.Sql;

/**
 * Rows of the target that change although no staged row says so. They join the delta as updates.
 */
final class Corrections {
  private static final String KEYS = "ladle_corrected_keys";
  private static final String ROWS = "ladle_corrected";

  private final Load load;
  private final Shape shape;
  private final Delivery delivery;
  private final List<String> tables = new ArrayList<>();

  /** For some of the tables, the slot whose new value they hold. */
  private final Map<String, Slot> values = new LinkedHashMap<>();

  Corrections(Load load, Delivery delivery) {
    this.load = load;
    this.shape = load.shape;
    this.delivery = delivery;
  }

  /** Takes a query for keys and their rows' new value in a slot. */
  void add(Slot slot, String query) {
    String table = "ladle_correction_" + tables.size();
    if (load.hashed(() -> load.materialize(table, query)) > 0) {
      tables.add(table);
      values.put(table, slot);
    }
  }

  /** Takes a temporary table of keys whose rows count as updated. */
  void touch(String table) {
    tables.add(table);
  }

  /** Adds the rows that the delta does not change anyway. */
  void addTo(Merge merge) {
    load.counts.unread = 0;
    if (tables.isEmpty()) {
      return;
    }
    String keys = Slot.names(shape.keys);
    load.materialize(
        KEYS,
        tables.stream()
            .map(t -> "SELECT DISTINCT " + keys + " FROM " + t)
            .collect(joining(" UNION ")));
    KeyMatch match = new KeyMatch(load.session, KEYS, shape.keys);
    String rows =
        String.format(
            "SELECT %s FROM %s k JOIN %s t ON %s%s WHERE NOT t.gone AND NOT EXISTS (SELECT 1 FROM %s d WHERE %s AND d.op <> 'stale')",
            Sql.list(shape.loaded(), slot -> value(slot) + " AS " + slot.sql),
            KEYS,
            delivery.target.all(),
            match.slots("t", "k"),
            values.keySet().stream()
                .map(t -> " LEFT JOIN " + t + " ON " + match.slots(t, "k"))
                .collect(joining()),
            Merge.DELTA,
            match.slots("d", "k"));
    load.hashed(() -> load.materialize(ROWS, rows));

    Map<String, String> columns = new LinkedHashMap<>(merge.ofCorrectedRow());
    shape.loaded().forEach(slot -> columns.put(slot.sql, slot.sql));
    columns.put("op", "'update'");
    load.session.execute(
        String.format(
            "INSERT INTO %s (%s) SELECT %s FROM %s",
            Merge.DELTA,
            String.join(", ", columns.keySet()),
            String.join(", ", columns.values()),
            ROWS));
    String unread =
        String.format(
            "SELECT count(*) FROM %s t WHERE NOT EXISTS (SELECT 1 FROM %s s WHERE %s)",
            ROWS, delivery.stage.good(), match.slots("t", "s"));
    load.counts.unread = load.hashed(() -> load.session.number(unread));
  }

  private String value(Slot slot) {
    return values.entrySet().stream()
        .filter(entry -> entry.getValue().equals(slot))
        .map(entry -> slot.of(entry.getKey()))
        .reduce(slot.of("t"), (old, newer) -> "coalesce(" + newer + ", " + old + ")");
  }
}
