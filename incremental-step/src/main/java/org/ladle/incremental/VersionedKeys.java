package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.Sql;
import org.ladle.incremental.Choices.Deletes;

/**
 * Facts whose key holds a version of a dimension's row. Such a fact is the same under each version
 * of its business key, so its staged rows are merged under the key that it has in the target.
 */
final class VersionedKeys {
  private static final String NEWEST = "ladle_newest_facts";
  private static final String FACTS = "ladle_versioned_facts";

  private final Load load;
  private final Shape shape;
  private final Stage stage;
  private final TargetRows target;
  private final List<Lookup> lookups;
  private final List<Slot> results;

  /** The key, with the business keys in place of their versions. */
  private final List<Slot> identity;

  private Optional<String> moves = Optional.empty();

  VersionedKeys(Load load, Delivery delivery) {
    this.load = load;
    this.shape = load.shape;
    this.stage = delivery.stage;
    this.target = delivery.target;
    lookups = shape.keyLookups().stream().filter(l -> l.versions.isPresent()).collect(toList());
    results = lookups.stream().map(lookup -> lookup.result).collect(toList());
    identity = new ArrayList<>(Slot.where(shape.keys, key -> !results.contains(key)));
    lookups.forEach(lookup -> identity.addAll(lookup.matched));
  }

  /** For the facts whose newest staged row wins, and so decides their version. */
  void followWinners(KeyChanges keyChanges) {
    if (lookups.isEmpty()) {
      return;
    }
    findFacts();
    restage("wins");
    moves =
        keyChanges.add(
            results,
            String.format(
                "SELECT * FROM %s s WHERE wins AND %s",
                FACTS, Slot.differ(results, slot -> slot.of("s"), KeyChanges::changed)));
  }

  /** For the others, which keep their version unless another has overtaken it. */
  void followLosers() {
    if (!lookups.isEmpty()) {
      restage("NOT wins");
    }
  }

  /** Leaves a fact under its version if the row that would move it has been marked as bad. */
  void forgetRejected() {
    moves.ifPresent(
        table ->
            load.session.execute(
                String.format(
                    "DELETE FROM %s WHERE n IN (SELECT n FROM %s WHERE cause IS NOT NULL)",
                    table, stage.table)));
  }

  private void findFacts() {
    String staged = Slot.list(identity, "s");
    load.materialize(
        NEWEST,
        String.format(
            "SELECT DISTINCT ON (%1$s) * FROM %2$s s ORDER BY %1$s, %3$s",
            staged, stage.good(), shape.ranking.newestFirst("s", shape.slots)));
    String joined =
        String.format(
            " FROM %s s LEFT JOIN %s t ON %s",
            NEWEST,
            stored(load, target, lookups),
            new KeyMatch(load.session, NEWEST, identity).slots("t", "s"));
    String query =
        String.format(
            "SELECT DISTINCT ON (%1$s) %1$s, s.n, %2$s, %3$s AND NOT %4$s AND (%5$s OR NOT %6$s) AS wins,"
                + " count(*) FILTER (WHERE t.scoped AND NOT t.gone) OVER (PARTITION BY %1$s) > 1 AND %7$s AS twice%8$s"
                + " ORDER BY %1$s, %9$s, t.gone, t.scoped DESC NULLS LAST, %10$s",
            staged,
            Sql.list(
                results,
                slot ->
                    String.format(
                        "coalesce(t.%1$s, s.%1$s) AS %1$s, s.%1$s AS %2$s",
                        slot.sql, KeyChanges.changed(slot))),
            load.plan.scenario.updates(),
            shape.marked("s"),
            load.plan.sourceWins(),
            shape.ranking.older("s", "t"),
            Sql.any(
                results,
                slot ->
                    String.format(
                        "bool_or(%1$s) FILTER (WHERE t.scoped AND NOT t.gone) OVER (PARTITION BY %2$s)",
                        slot.of("t") + " <> " + slot.of("s"), staged)),
            joined,
            Slot.differ(results, "s", "t"),
            Slot.list(results, "t"));
    load.hashed(() -> load.materialize(FACTS, query));
    // Where missing keys are deleted, the twin goes by itself.
    Optional<String> twin =
        load.plan.deletes(Deletes.MISSING)
            ? Optional.empty()
            : stage.first(shape.keyText("s"), " FROM " + FACTS + " s WHERE twice");
    if (twin.isPresent()) {
      throw new LadleException(
          TEXT.get(
              "lookup.fact_twice", target.target.name, twin.get(), Sql.list(results, Slot::label)));
    }
  }

  /** The target's rows with the business keys of their versions. */
  static String stored(Load load, TargetRows target, List<Lookup> lookups) {
    StringBuilder columns = new StringBuilder("t.*");
    StringBuilder joins = new StringBuilder();
    for (Lookup lookup : lookups) {
      DimensionRows dimension = new DimensionRows(load, lookup);
      String alias = "d_" + lookup.result.sql;
      columns.append(", ").append(Slot.list(lookup.matched, alias));
      joins.append(
          String.format(
              " JOIN (SELECT %1$s, d.%2$s AS key%3$s) %4$s ON %4$s.key = %5$s",
              dimension.businessKey(),
              lookup.keyColumn.sql(),
              dimension.findable(),
              alias,
              lookup.result.of("t")));
    }
    return "(SELECT " + columns + " FROM " + target.all() + " t" + joins + ")";
  }

  /** Gives all staged rows of the facts that meet a condition the versions in the fact's key. */
  private void restage(String condition) {
    String update =
        String.format(
            "UPDATE %s t SET %s FROM %s s WHERE %s AND %s AND %s",
            stage.table,
            Sql.list(results, slot -> slot.sql + " = " + slot.of("s")),
            FACTS,
            condition,
            new KeyMatch(load.session, FACTS, identity).slots("t", "s"),
            Slot.differ(results, "t", "s"));
    stage.keysRewritten |= load.hashed(() -> load.session.update(update)) > 0;
  }
}
