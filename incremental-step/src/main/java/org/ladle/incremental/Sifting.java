package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Spares a run the rows that the target already holds as they are: when it compares or reads
 * everything again, and when many rows lie between its watermark and the target's newest.
 */
final class Sifting {
  /** The condition for the rows that still have to be read. */
  final String condition;

  /** Among the rows that were compared, those that may differ. */
  final Suspects suspects;

  private Sifting(String condition, Suspects suspects) {
    this.condition = condition;
    this.suspects = suspects;
  }

  /** The run reads all rows that meet the condition. */
  static Sifting none(String condition) {
    return new Sifting(condition, Suspects.ALL);
  }

  /** Sifts the rows that meet the watermark's condition. */
  static Sifting of(
      Load load, Snapshot snapshot, TargetRows target, Watermark watermark, String condition) {
    Source source = snapshot.source;
    if (watermark.firstLoad
        || source.period.isPresent()
        || !Checksums.suitRows(load, source, target)) {
      return none(condition);
    }
    String atSource = Source.ALL;
    String inTarget = Source.ALL;
    if (watermark.from.isPresent()) {
      Optional<Slot> slot = load.plan.watermarkSlot().filter(load.shape.followed()::contains);
      if (!slot.isPresent() || !watermark.newest.isPresent()) {
        return none(condition);
      }
      atSource = overlap(source, source.field(slot.get()).sql(), watermark);
      inTarget = overlap(source, slot.get().of("t"), watermark);
    }
    List<Slot> keys = load.shape.businessKeys();
    List<Slot> compared = new ArrayList<>(keys);
    compared.addAll(load.shape.followed());
    Suspects suspects =
        Checksums.compare(
            new Checksums.Side(
                snapshot.session,
                source.from(atSource),
                source.fields(keys),
                source.fields(compared)),
            new Checksums.Side(
                load.session,
                target.living() + " AND " + inTarget,
                Rows.of(keys),
                Rows.of(compared)));
    if (suspects.cleared == 0) {
      return none(condition);
    }
    load.context.log(TEXT.get("run.same_rows", suspects.cleared));
    String suspect = suspects.include(source.fields(keys));
    return new Sifting(
        watermark.from.isPresent()
            ? String.format(
                "(%s > %s OR (%s AND %s))",
                source.watermark.get().sql(),
                source.scale().get().literal(watermark.newest.getAsLong()),
                atSource,
                suspect)
            : suspect,
        suspects);
  }

  /** The condition for the rows that this run reads and the last one has read too. */
  private static String overlap(Source source, String value, Watermark watermark) {
    Scale scale = source.scale().get();
    return String.format(
        "(%1$s BETWEEN %2$s AND %3$s OR %1$s IS NULL)",
        value,
        scale.literal(watermark.from.getAsLong()),
        scale.literal(watermark.newest.getAsLong()));
  }
}
