package org.ladle.incremental;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps the facts that a run does not read pointing at the right rows of their dimensions. */
final class StaleLookups {
  private final Load load;
  private final TargetRows target;
  private final List<WaitingFacts> waiting = new ArrayList<>();
  private final Map<Lookup, OvertakenFacts> overtaken = new LinkedHashMap<>();
  private final Map<Slot, String> moved = new LinkedHashMap<>();

  StaleLookups(Load load, Delivery delivery) {
    this.load = load;
    this.target = delivery.target;
    for (Lookup lookup : load.shape.lookups) {
      if (!load.shape.keys.contains(lookup.result)) {
        waiting.add(new WaitingFacts(load, lookup, delivery));
      }
      OvertakenFacts.of(load, lookup, target).ifPresent(facts -> overtaken.put(lookup, facts));
    }
  }

  /**
   * Finds the facts that another version has overtaken. Where it is part of their key, that
   * changes.
   */
  void findOvertaken(KeyChanges keyChanges) {
    overtaken.forEach(
        (lookup, facts) -> {
          Slot result = lookup.result;
          if (load.shape.keys.contains(result)) {
            facts
                .find(KeyChanges.changed(result))
                .ifPresent(query -> keyChanges.addAndFollow(result, query));
          } else {
            facts.find(result.sql).ifPresent(query -> moved.put(result, query));
          }
        });
  }

  void addTo(Corrections corrections) {
    moved.forEach(corrections::add);
    waiting.forEach(facts -> facts.find(corrections));
  }

  /** Notes, once the delta is in, what the next run and the dimensions' loads must know. */
  void record() {
    waiting.forEach(WaitingFacts::record);
    overtaken.values().forEach(OvertakenFacts::record);
    boolean alone = !load.plan.managed.sourceId.isPresent() && !target.target.filter.isPresent();
    load.shape.lookups.forEach(
        lookup -> FactLookup.of(load.plan, lookup).note(load.session, target.notes, alone));
  }
}
