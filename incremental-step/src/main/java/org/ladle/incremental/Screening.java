package org.ladle.incremental;

import static java.util.stream.Collectors.joining;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.List;
import java.util.Optional;
import org.ladle.database.Catalog;
import org.ladle.database.Check;
import org.ladle.database.Column;
import org.ladle.database.ForeignKey;
import org.ladle.database.Index;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.TableName;

/**
 * Finds the changes that break the target's constraints. A violation tells neither all rows nor
 * their keys, so this runs after one, and clean loads pay nothing for it.
 */
final class Screening {
  /** What PostgreSQL says to an index entry of more than {@link #INDEX_BYTES}, once compressed. */
  static final String OVERSIZED = "54000";

  private static final int INDEX_BYTES = 2692;

  private static final String WRITTEN = " FROM " + Merge.DELTA + " s WHERE s.op <> 'delete' AND ";

  private final Load load;
  private final Shape shape;
  private final Delivery delivery;
  private final Delta delta;
  private long refused;

  Screening(Load load, Delivery delivery, Delta delta) {
    this.load = load;
    this.shape = load.shape;
    this.delivery = delivery;
    this.delta = delta;
  }

  /** Marks the offenders, or fails naming one; tells whether there were any. */
  boolean refuseOffenders() {
    Catalog catalog = load.session.catalog();
    TableName name = delivery.target.target.name;
    if (!catalog.exists(name)) {
      return false;
    }
    Table table = catalog.table(name);
    for (Column column : table.columns()) {
      shape
          .filling(column.name())
          .filter(any -> column.isNotNull())
          .ifPresent(
              slot ->
                  refuse(slot.of("s") + " IS NULL", column.name(), TEXT.get("violation.not_null")));
    }
    catalog
        .checks(name)
        .forEach(check -> shape.filling(check.columns()).ifPresent(slots -> check(check, slots)));
    catalog.foreignKeys(name).stream()
        .filter(key -> key.from().equals(name))
        .forEach(key -> shape.filling(key.columns()).ifPresent(slots -> foreignKey(key, slots)));
    // Only rows that are sound otherwise can take a unique value from another.
    if (refused == 0 && !load.plan.managed.versions.isPresent()) {
      table.indexes().stream()
          .filter(index -> index.isUnique() && !index.columns().containsAll(shape.keyColumns()))
          .forEach(
              index -> shape.filling(index.columns()).ifPresent(slots -> unique(index, slots)));
    }
    return refused > 0;
  }

  /** The same for rows whose values are too long for one of the target's indexes. */
  boolean refuseOversized() {
    for (Index index : load.session.catalog().table(delivery.target.target.name).indexes()) {
      shape
          .filling(index.columns())
          .ifPresent(
              slots ->
                  refuse(
                      slots.stream()
                              .map(slot -> "coalesce(pg_column_size(" + slot.of("s") + "), 0)")
                              .collect(joining(" + "))
                          + " > "
                          + INDEX_BYTES,
                      String.join(", ", index.columns()),
                      TEXT.get("violation.index_size", index.name(), INDEX_BYTES)));
    }
    return refused > 0;
  }

  private void check(Check check, List<Slot> slots) {
    refuse(
        load.sql.passes(check, slots) + " IS FALSE",
        String.join(", ", check.columns()),
        TEXT.get("violation.check", check.name(), check.condition()));
  }

  private void foreignKey(ForeignKey key, List<Slot> slots) {
    String values = "(" + Slot.list(slots, "s") + ")";
    String orphan =
        String.format(
            "%s AND NOT EXISTS (SELECT 1 FROM %s p WHERE (%s) = %s)",
            filled(slots),
            load.rehearsal.rows(key.to()),
            Sql.list(key.referenced(), name -> "p." + key.to().quote(name)),
            values);
    Optional<List<Slot>> parents =
        shape.filling(key.referenced()).filter(any -> key.isSelfReference());
    if (parents.isPresent()) {
      orphan +=
          " AND NOT EXISTS (SELECT 1 FROM "
              + deltaAgain()
              + " p WHERE ("
              + Slot.list(parents.get(), "p")
              + ") = "
              + values
              + ")";
    }
    refuse(orphan, String.join(", ", key.columns()), TEXT.get("violation.foreign_key", key.to()));
  }

  /** A value belongs to the target's row that holds it and keeps it, else to the lowest key. */
  private void unique(Index index, List<Slot> slots) {
    String columns = String.join(", ", index.columns());
    String cause = TEXT.get("violation.unique", index.name());
    String stored = "(" + Sql.list(slots, slot -> "t." + slot.column.sql()) + ")";
    String released =
        String.format(
            "EXISTS (SELECT 1 FROM %s d WHERE %s AND CASE WHEN d.op = 'delete' THEN %s ELSE ((%s) = %s) IS NOT TRUE END)",
            deltaAgain(),
            delta.match.columns("t", "d"),
            !load.plan.managed.deleted.isPresent(),
            Slot.list(slots, "d"),
            stored);
    refuse(
        String.format(
            "EXISTS (SELECT 1 FROM %s t WHERE %s = (%s) AND %s IS NOT TRUE AND NOT %s)",
            delivery.target.target.name.sql(),
            stored,
            Slot.list(slots, "s"),
            delta.match.columns("t", "s"),
            released),
        columns,
        cause);
    if (refused == 0) {
      String rivals =
          String.format(
              " FROM (SELECT s.*, row_number() OVER (PARTITION BY %1$s ORDER BY %2$s) AS place%3$s%4$s) s WHERE place > 1",
              Slot.list(slots, "s"), Slot.list(shape.keys, "s"), WRITTEN, filled(slots));
      refused += delivery.stage.refuse(shape.businessKeys(), rivals, columns, cause);
    }
  }

  private void refuse(String condition, String column, String cause) {
    refused += delivery.stage.refuse(shape.businessKeys(), WRITTEN + condition, column, cause);
  }

  private String deltaAgain() {
    return load.sql.again(load.session, Merge.DELTA, shape.keys);
  }

  private static String filled(List<Slot> slots) {
    return Sql.all(slots, slot -> slot.of("s") + " IS NOT NULL");
  }
}
