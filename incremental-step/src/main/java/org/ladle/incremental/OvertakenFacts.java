package org.ladle.incremental;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The facts whose version no longer holds at their time, because another has arrived after them.
 * The fact table is searched only when the dimension's versions have changed since the last run,
 * and only from that run's newest version on if none has come in before it.
 */
final class OvertakenFacts {
  private static final String FOUND = "found_key";

  private final Load load;
  private final Lookup lookup;
  private final TargetRows target;
  private final Versions versions;

  /** The loaded slot with the facts' time. */
  private final Slot time;

  private final String property;
  private List<String> seen = Collections.emptyList();

  private OvertakenFacts(Load load, Lookup lookup, TargetRows target, Slot time) {
    this.load = load;
    this.lookup = lookup;
    this.target = target;
    this.versions = lookup.versions.get();
    this.time = time;
    property =
        TableNotes.VERSIONS_SEEN
            + Stored.digest(
                Arrays.asList(
                    lookup.result.column.name(),
                    time.column.name(),
                    target.target.filter.orElse(""),
                    load.shape.sourceId().flatMap(slot -> slot.constant).orElse("")));
  }

  /** For a lookup as of a time that the facts hold. */
  static Optional<OvertakenFacts> of(Load load, Lookup lookup, TargetRows target) {
    return lookup.asOf.flatMap(
        asOf ->
            load.shape.loaded().stream()
                .filter(slot -> slot.field.equals(asOf.field) && slot.onChange.follows())
                .filter(slot -> slot.column.type().family().isCalendar())
                .findAny()
                .map(time -> new OvertakenFacts(load, lookup, target, time)));
  }

  /** A query for their keys and, under this name, their new versions; nothing if none can be. */
  Optional<String> find(String as) {
    Optional<List<String>> before = target.notes.get(property).map(Stored::texts);
    String newest = versions.from.type().literal(before.map(b -> b.get(0)).orElse("-infinity"));
    String hash =
        String.format(
            "sum(hashtextextended(%s::text || ' ' || extract(epoch FROM %s), 0))",
            lookup.keyColumn.sql(), versions.from.sql());
    List<String> sums =
        load.session
            .query(
                String.format(
                    "SELECT coalesce(max(%1$s), '-infinity')::text, coalesce(%2$s, 0), coalesce(%2$s FILTER (WHERE %1$s <= %3$s), 0) FROM %4$s",
                    versions.from.sql(), hash, newest, lookup.dimension.name().sql()),
                row -> Arrays.asList(row.getString(1), row.getString(2), row.getString(3)))
            .get(0);
    seen = sums.subList(0, 2);
    if (target.isNew() || before.equals(Optional.of(seen))) {
      return Optional.empty();
    }
    boolean onlyLater = before.filter(b -> b.get(1).equals(sums.get(2))).isPresent();
    String table = overtaken(onlyLater ? time.of("t") + " > " + newest : "true");
    return Optional.of(
        String.format(
            "SELECT %1$s, %2$s AS %3$s FROM %4$s s WHERE NOT %5$s AND %2$s <> was",
            Slot.list(load.shape.keys, "s"), FOUND, as, table, lookup.missed()));
  }

  /**
   * Looks up anew the facts, among those that meet a condition, which are outside their version.
   */
  private String overtaken(String condition) {
    DimensionRows dimension = new DimensionRows(load, lookup);
    Slot asOf = lookup.asOf.get();
    String table = "ladle_overtaken_" + lookup.result.sql;
    String query =
        String.format(
            "SELECT DISTINCT %1$s, %2$s AS was, %3$s AS %4$s, %5$s FROM (SELECT *%6$s AND %7$s) t JOIN (SELECT *%8$s) d ON d.%9$s = %2$s"
                + " WHERE %3$s < d.%10$s OR (%3$s >= d.%11$s AND NOT %12$s)",
            Slot.list(load.shape.keys, "t"),
            lookup.result.of("t"),
            asOf.column.type().cast(time.of("t")),
            asOf.sql,
            dimension.businessKey(),
            target.living(),
            condition,
            dimension.findable(),
            lookup.keyColumn.sql(),
            versions.from.sql(),
            versions.to.sql(),
            versions.isOpen("d." + versions.to.sql()));
    load.hashed(() -> load.materialize(table, query));
    dimension.resolve(table, FOUND);
    return table;
  }

  void record() {
    target.notes.put(load.session, property, Stored.line(seen));
  }
}
