package org.ladle.incremental;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The facts that one lookup has sent to the null row, with the business keys that it missed. Each
 * run looks those up again, since the source will not send an unchanged fact a second time.
 */
final class WaitingFacts {
  private static final String CONCERNED = "ladle_concerned";
  private static final String TAKEN = "ladle_taken";
  private static final String ARRIVED = "ladle_arrived";
  private static final String STILL = "ladle_still_waiting";
  private static final String OVER = "ladle_no_longer_waiting";

  private final Load load;
  private final Shape shape;
  private final Lookup lookup;
  private final TargetRows target;
  private final Stage stage;
  private final DimensionRows dimension;
  private final SideTable table;
  private final List<Slot> slots;

  /** The temporary table of all facts that wait, or may come to in this run. */
  private final String waiting;

  private Optional<KeyMatch> match = Optional.empty();

  WaitingFacts(Load load, Lookup lookup, Delivery delivery) {
    this.load = load;
    this.shape = load.shape;
    this.lookup = lookup;
    this.target = delivery.target;
    this.stage = delivery.stage;
    dimension = new DimensionRows(load, lookup);
    waiting = "ladle_waiting_" + lookup.result.sql;
    List<Slot> inputs = new ArrayList<>(lookup.matched);
    lookup.asOf.ifPresent(slot -> inputs.add(slot.in(slot.column.named("as_of"))));
    table =
        FactLookup.of(load.plan, lookup)
            .waiting(load.session, shape.keys, inputs, target.isIndexed());
    slots = new ArrayList<>(shape.keys);
    slots.addAll(inputs);
  }

  /** Adds the facts whose row has arrived to the corrections. */
  void find(Corrections corrections) {
    String recorded = "(SELECT * FROM " + table.rows() + " r WHERE " + !target.isNew() + ")";
    match = Optional.empty();
    if (fill(CONCERNED, concerned(recorded)) == 0) {
      return;
    }
    KeyMatch keys = new KeyMatch(load.session, CONCERNED, shape.keys);
    match = Optional.of(keys);
    String replaces =
        load.plan.scenario.updates()
            ? load.plan.sourceWins() + " OR NOT " + shape.ranking.older("s", "t")
            : "NOT EXISTS (SELECT FROM " + recorded + " w WHERE " + keys.slots("w", "s") + ")";
    String taken =
        String.format(
            "SELECT DISTINCT %s FROM %s s LEFT JOIN %s t ON %s WHERE NOT %s AND (t.found IS NULL OR %s)",
            Slot.list(slots, "s"),
            stage.newest(
                "EXISTS (SELECT FROM " + CONCERNED + " k WHERE " + keys.slots("k", "s") + ")"),
            target.all(),
            keys.slots("t", "s"),
            shape.marked("s"),
            replaces);
    target.joining(keys, () -> load.materialize(TAKEN, taken));
    fill(
        waiting,
        String.format(
            "SELECT * FROM %1$s s WHERE %2$s UNION SELECT * FROM %3$s s WHERE NOT EXISTS (SELECT FROM %1$s t WHERE %4$s)",
            TAKEN, lookup.hasBusinessKey(), recorded, keys.slots("t", "s")));
    dimension.respell(waiting);
    dimension.resolve(waiting, lookup.result.sql);
    corrections.add(
        lookup.result,
        String.format(
            "SELECT %1$s, %2$s FROM %3$s s WHERE ((NOT %4$s AND %2$s <> %8$s) OR (%4$s AND %9$s)) AND EXISTS (SELECT%5$s AND %6$s AND %7$s = %8$s)",
            Slot.list(shape.keys, "s"),
            lookup.result.of("s"),
            waiting,
            lookup.missed(),
            target.living(),
            keys.slots("t", "s"),
            lookup.result.of("t"),
            dimension.nullKey(),
            dimension.arrives(waiting)));
  }

  /**
   * The keys that wait or have just missed. A load that never updates also needs those it reads.
   */
  private String concerned(String recorded) {
    String keys = "SELECT " + Slot.list(shape.keys, "s") + " FROM ";
    String staged = keys + stage.good() + " s WHERE " + lookup.hasBusinessKey() + " AND ";
    String concerned = staged + lookup.missed() + " UNION " + keys + recorded + " s";
    return load.plan.scenario.updates()
        ? concerned
        : String.format(
            "%s UNION %sEXISTS (SELECT%s AND %s AND %s = %s)",
            concerned,
            staged,
            target.living(),
            new KeyMatch(load.session, stage.table, shape.keys).slots("t", "s"),
            lookup.result.of("t"),
            dimension.nullKey());
  }

  /** Keeps those that stand at the null row once the delta is in. */
  void record() {
    if (target.isNew()) {
      table.clear();
    }
    if (!match.isPresent()) {
      return;
    }
    KeyMatch keys = match.get();
    if (dimension.growsInThisRun()) {
      pointAtArrivals(keys);
    }
    String still =
        String.format(
            "SELECT %s FROM %s s WHERE EXISTS (SELECT FROM %s t WHERE %s AND t.%s = %s)",
            Slot.list(slots, "s"),
            waiting,
            target.target.name.sql(),
            keys.columns("t", "s"),
            lookup.result.column.sql(),
            dimension.nullKey());
    if (target.joining(keys, () -> load.materialize(STILL, still)) == 0 && !table.exists()) {
      return;
    }
    table.ensure();
    String lacks = " s WHERE NOT EXISTS (SELECT FROM %s t WHERE %s AND NOT %s)";
    String same = keys.slots("t", "s");
    String differ = Slot.differ(slots, "t", "s");
    fill(OVER, "SELECT * FROM " + table.rows() + String.format(lacks, STILL, same, differ));
    load.hashed(() -> table.delete(OVER, keys.columns("t", "s")));
    load.hashed(
        () -> table.insert(" FROM " + STILL + String.format(lacks, table.rows(), same, differ)));
  }

  /** Rows that the delta has brought into the target have their keys only now. */
  private void pointAtArrivals(KeyMatch keys) {
    String missed =
        "SELECT " + Slot.names(slots) + " FROM " + waiting + " WHERE " + lookup.missed();
    if (fill(ARRIVED, missed) == 0) {
      return;
    }
    dimension.respell(ARRIVED);
    dimension.resolve(ARRIVED, lookup.result.sql);
    String found = " FROM " + ARRIVED + " WHERE NOT " + lookup.missed();
    if (!load.session.holds("EXISTS (SELECT" + found + ")")) {
      return;
    }
    String update =
        load.sql.update(
            target.target.name,
            Merge.values(Collections.singletonList(lookup.result)),
            ARRIVED,
            String.format(
                "%s AND NOT s.%s AND t.%s = %s AND %s",
                keys.columns("t", "s"),
                lookup.missed(),
                lookup.result.column.sql(),
                dimension.nullKey(),
                target.isReal("t")));
    target.joining(keys, () -> load.session.update(update));
  }

  private long fill(String name, String query) {
    return load.hashed(() -> load.materialize(name, query));
  }
}
