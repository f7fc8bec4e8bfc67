package org.ladle.incremental;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A lookup without a time gives the version that is the last when the fact is loaded. A fact that
 * is only read again has not happened again, so it keeps the version that it has.
 */
final class HeldVersions {
  private HeldVersions() {}

  /** Gives the staged rows that equal the target's the versions that those hold. */
  static void restage(Load load, Delivery delivery) {
    Shape shape = load.shape;
    TargetRows target = delivery.target;
    String stage = delivery.stage.table;
    for (Lookup lookup : shape.lookups) {
      if (target.isNew() || !lookup.versions.isPresent() || lookup.asOf.isPresent()) {
        continue;
      }
      List<Slot> identity = new ArrayList<>(shape.keys);
      identity.addAll(lookup.matched);
      String update =
          String.format(
              "UPDATE %1$s s SET %2$s = t.%2$s FROM %3$s t WHERE %4$s AND t.%2$s <> s.%2$s AND NOT t.gone AND NOT %5$s",
              stage,
              lookup.result.sql,
              VersionedKeys.stored(load, target, Collections.singletonList(lookup)),
              new KeyMatch(load.session, stage, identity).slots("t", "s"),
              Slot.differ(Slot.where(shape.followed(), slot -> !slot.isLookedUp()), "s", "t"));
      target.joining(
          new KeyMatch(load.session, stage, shape.keys), () -> load.session.update(update));
    }
  }
}
