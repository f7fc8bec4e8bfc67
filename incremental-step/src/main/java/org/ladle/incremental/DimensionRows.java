package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.SOURCE_TIME_ZONE;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Sql;
import org.ladle.database.Table;

/** A lookup's dimension, as rows that have the lookup's slots are joined to it. */
final class DimensionRows {
  final TableNotes notes;
  final NullRow nullRow;

  private final Load load;
  private final Lookup lookup;
  private final Table dimension;

  DimensionRows(Load load, Lookup lookup) {
    this.load = load;
    this.lookup = lookup;
    dimension = lookup.dimension;
    notes = TableNotes.read(load.session, dimension.name());
    nullRow =
        NullRow.noted(dimension, notes)
            .orElseGet(
                () ->
                    NullRow.keyed(
                        Collections.singletonList(lookup.keyColumn), load.plan.nullRowKey));
  }

  /** The key of the null row, in the type of the facts' column. */
  String nullKey() {
    return lookup.result.column.type().cast(nullRow.stored(dimension.name(), lookup.keyColumn));
  }

  /** FROM and WHERE for the rows that can be found, as {@code d}. */
  String findable() {
    // The null row's business key is only a filler, unless it is the very key that is asked for.
    boolean natural =
        lookup.matched.stream().anyMatch(slot -> slot.column.equals(lookup.keyColumn));
    return String.format(
        " FROM %s d WHERE %s",
        load.rehearsal.rows(dimension.name()), natural ? "true" : nullRow.is("d") + " IS NOT TRUE");
  }

  /** The columns of {@code d} to match, under their slots' names. */
  String businessKey() {
    return Sql.list(lookup.matched, slot -> "d." + slot.column.sql() + " AS " + slot.sql);
  }

  KeyMatch match(String table) {
    return new KeyMatch(
        load.session,
        "(SELECT * FROM " + table + " s WHERE " + lookup.hasBusinessKey() + ")",
        lookup.matched);
  }

  /**
   * Gives a temporary table's business keys the dimension's spelling, where that is the same key.
   */
  void respell(String table) {
    String rows = "(SELECT " + businessKey() + findable() + ")";
    new Respelling(load, table, lookup.matched).adopt(match -> rows, rows, "1");
  }

  /** Gives each row of a temporary table its key, under this name, and {@link Lookup#missed}. */
  void resolve(String table, String as) {
    KeyMatch match = match(table);
    String candidates = candidates(table, match);
    String query =
        String.format(
            "SELECT s.*, coalesce(%s, %s) AS %s, d.key IS NULL AS %s FROM %s s LEFT JOIN %s d ON %s AND %s AND %s",
            lookup.result.column.type().cast("d.key"),
            nullKey(),
            as,
            lookup.missed(),
            table,
            candidates,
            match.slots("d", "s"),
            lookup.hasBusinessKey(),
            holds());
    List<String> columns = lookup.matchColumns();
    boolean indexed =
        dimension.isIndexedOn(columns) && match.usesIndexes() && !lookup.versions.isPresent();
    long rows = load.session.number("SELECT count(*) FROM " + table);
    if (load.joining(candidates, indexed, () -> load.replace(table, query)) > rows) {
      throw new LadleException(
          TEXT.get("lookup.ambiguous", dimension.name(), String.join(", ", columns)));
    }
  }

  /** Whether the dimension is the target, so that a row may arrive in the run that looks for it. */
  boolean growsInThisRun() {
    return lookup.isInto(load.plan.target.name) && !load.shape.keys.contains(lookup.result);
  }

  /** Whether the delta brings the row that the row {@code s} of a temporary table looks for. */
  String arrives(String table) {
    return load.shape
        .filling(lookup.matchColumns())
        .filter(any -> growsInThisRun())
        .map(
            slots ->
                String.format(
                    "(%s AND EXISTS (SELECT FROM (SELECT %s FROM %s WHERE op IN ('insert', 'update')) d WHERE %s))",
                    lookup.hasBusinessKey(),
                    Sql.list(slots, slot -> slot.sql + " AS " + slot.column.sql()),
                    Merge.DELTA,
                    match(table).columns("d", "s")))
        .orElse("false");
  }

  /** Fails where instants would be read by another clock than the versions were written by. */
  void requireSameZone() {
    Optional<Slot> instant =
        lookup.asOf.filter(
            slot -> slot.crossesZones() && slot.column.type().family() == Family.TIMESTAMP);
    Optional<ZoneId> zone = notes.get(SOURCE_TIME_ZONE.name()).map(Zones::parse);
    if (instant.isPresent()
        && load.plan.source.isPresent()
        && zone.filter(z -> !z.getRules().equals(load.zone.getRules())).isPresent()) {
      throw new LadleException(
          TEXT.get(
              "lookup.other_zone", dimension.name(), zone.get(), instant.get().label(), load.zone));
    }
  }

  private String candidates(String table, KeyMatch match) {
    if (!lookup.versions.isPresent()) {
      return "(SELECT "
          + businessKey()
          + ", d."
          + lookup.keyColumn.sql()
          + " AS key"
          + findable()
          + ")";
    }
    Versions versions = lookup.versions.get();
    return String.format(
        "(SELECT %s, d.%s AS key, d.%s AS valid_from, d.%s AS valid_to, lag(1) OVER w IS NULL AS first, lead(1) OVER w IS NULL AS last%s"
            + " AND EXISTS (SELECT 1 FROM %s s WHERE %s) WINDOW w AS (PARTITION BY %s ORDER BY d.%3$s NULLS FIRST))",
        businessKey(),
        lookup.keyColumn.sql(),
        versions.from.sql(),
        versions.to.sql(),
        findable(),
        table,
        match.columns("d", "s"),
        Sql.list(lookup.matched, slot -> "d." + slot.column.sql()));
  }

  /** Whether the version {@code d} is the one for the row {@code s}; the last, without a time. */
  private String holds() {
    if (!lookup.versions.isPresent()) {
      return "true";
    }
    return lookup
        .asOf
        .map(
            slot ->
                String.format(
                    "CASE WHEN %1$s IS NULL THEN d.last ELSE (d.first OR %1$s >= d.valid_from) AND (%1$s < d.valid_to OR %2$s) END",
                    slot.of("s"), lookup.versions.get().isOpen("d.valid_to")))
        .orElse("d.last");
  }
}
