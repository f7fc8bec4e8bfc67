package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/**
 * A dimension's load finds its placeholders by its key. One that a lookup makes by other columns
 * would get a twin instead of being filled.
 */
final class KeylessPlaceholders {
  private static final String KEY = "load:key";

  private KeylessPlaceholders() {}

  /** Notes the key of a load whose target is likely to be looked up. */
  static void noteKey(Load load, TargetRows target) {
    if (hasSurrogate(load.plan, load.session) || !FactLookup.factsOf(target.notes).isEmpty()) {
      target.notes.put(load.session, KEY, Stored.line(load.shape.keyColumns()));
    }
  }

  static boolean hasSurrogate(Plan plan, Session session) {
    return plan.managed.surrogate.isPresent() && session.dialect().isPostgres();
  }

  /** Fails a lookup that is about to make some. */
  static void refuseToMake(Load load, Lookup lookup, TableNotes dimension) {
    Optional<List<String>> key =
        lookup.isInto(load.plan.target.name)
            ? Optional.of(load.shape.keyColumns())
            : dimension.get(KEY).map(Stored::texts);
    if (key.isPresent() && differ(key.get(), lookup.matchColumns())) {
      throw new LadleException(
          TEXT.get(
              "lookup.placeholder_keyless",
              lookup.dimension.name(),
              String.join(", ", key.get()),
              String.join(", ", lookup.matchColumns())));
    }
  }

  /** Fails a dimension's load that brings the row of one made before its key was noted. */
  static void refuseTwins(Load load, Delivery delivery) {
    if (!delivery.target.placeholders.exist()) {
      return;
    }
    for (FactLookup lookup : delivery.target.lookedUpBy()) {
      load.shape
          .filling(lookup.matched)
          .filter(matched -> !matched.containsAll(load.shape.businessKeys()))
          .ifPresent(matched -> refuseTwins(load, delivery, matched));
    }
  }

  private static void refuseTwins(Load load, Delivery delivery, List<Slot> matched) {
    Target target = delivery.target.target;
    List<Column> lacking =
        Slot.where(load.shape.businessKeys(), key -> !matched.contains(key)).stream()
            .map(key -> key.column)
            .collect(toList());
    String twins =
        String.format(
            " FROM %s s JOIN %s t ON %s WHERE %s AND %s AND %s",
            delivery.stage.good(),
            "(SELECT * FROM " + target.relation() + ")",
            Sql.all(matched, slot -> "t." + slot.column.sql() + " = " + slot.of("s")),
            delivery.target.placeholders.isRecorded("t"),
            new BlankRows(load.session, target.table.get()).isBlank(lacking, "t"),
            Slot.differ(load.shape.keys, key -> key.of("s"), key -> "t." + key.column.sql()));
    Optional<String> value = delivery.stage.first(Shape.named(matched, "s"), twins);
    if (value.isPresent()) {
      throw new LadleException(
          TEXT.get(
              "lookup.placeholder_twin",
              target.name,
              value.get(),
              Sql.list(lacking, Column::name)));
    }
  }

  private static boolean differ(List<String> key, List<String> matched) {
    return !new HashSet<>(key).equals(new HashSet<>(matched));
  }
}
