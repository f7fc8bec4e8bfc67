package org.ladle.incremental;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ladle.core.setting.Setting;
import org.ladle.database.Column;
import org.ladle.database.TableName;

/**
 * The digests by which {@code ladle_runs} knows a load again. They are a stored format: a change to
 * what goes in makes every load read everything, or take its own earlier runs for another load's.
 */
final class Signature {
  private Signature() {}

  /** Where the rows come from. A stream has only the names of its transformation and its step. */
  static String ofSource(Plan plan) {
    return Stored.digest(
        plan.source
            .map(source -> Arrays.asList("read", source.origin()))
            .orElse(Arrays.asList("stream", plan.flowName, plan.stepName)));
  }

  /** All that a stored watermark depends on. */
  static String ofLoad(Plan plan) {
    return Stored.digest(parts(plan));
  }

  static List<String> parts(Plan plan) {
    Shape shape = plan.shape;
    List<String> parts = new ArrayList<>();
    part(parts, "source", plan.source.map(Source::identity).orElse("stream"));
    // Without the target's highest value, a raised look-back cannot lower the stored watermark.
    plan.source
        .filter(source -> !plan.watermarkSlot().isPresent() && source.lookBack.amount.isPresent())
        .ifPresent(
            source -> part(parts, "look_back", Long.toString(source.lookBack.amount.getAsLong())));
    part(parts, "scenario", Setting.stored(plan.scenario));
    shape.loaded().forEach(slot -> slot(parts, "field", slot));
    shape.keys.forEach(slot -> slot(parts, "key", slot));
    for (Slot slot : shape.ranking.slots) {
      slot(parts, shape.ranking.lowestWins.contains(slot) ? "lowest" : "highest", slot);
    }
    shape.marker.ifPresent(slot -> slot(parts, "marker", slot));
    for (Lookup lookup : shape.lookups) {
      TableName dimension = lookup.dimension.name();
      part(parts, "lookup", dimension.schema(), dimension.name(), lookup.keyColumn.name());
      part(parts, "into", lookup.result.column.name(), Setting.stored(lookup.onMissing));
      lookup.inputs().forEach(slot -> slot(parts, "by", slot));
    }
    plan.managed.deleted.ifPresent(column -> part(parts, "deleted", column.name()));
    plan.managed.versions.ifPresent(
        versions -> versions.columns().forEach(column -> part(parts, "history", column.name())));
    return parts;
  }

  private static void slot(List<String> parts, String role, Slot slot) {
    Column column = slot.column;
    part(
        parts,
        role,
        slot.label(),
        column.name(),
        column.type().sql(),
        Setting.stored(slot.onChange));
  }

  private static void part(List<String> parts, String... texts) {
    parts.add(Stored.line(Arrays.asList(texts)));
  }
}
