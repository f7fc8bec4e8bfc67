package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.SURROGATE_COLUMN;
import static org.ladle.incremental.LoadSettings.SURROGATE_SEQUENCE;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.incremental.Choices.OnMissing;

/** Gives each staged row its dimension's key. */
final class LookupRun {
  private final Load load;
  private final Session session;
  private final Lookup lookup;
  private final Stage stage;
  private final Table dimension;
  private final TableNotes notes;
  private final NullRow nullRow;
  private final KeyMatch match;

  LookupRun(Load load, Lookup lookup, Stage stage) {
    this.load = load;
    this.session = load.session;
    this.lookup = lookup;
    this.stage = stage;
    dimension = lookup.dimension;
    notes = TableNotes.read(session, dimension.name());
    nullRow =
        NullRow.noted(dimension, notes)
            .orElseGet(
                () ->
                    NullRow.keyed(
                        Collections.singletonList(lookup.keyColumn), load.plan.nullRowKey));
    match =
        new KeyMatch(
            session,
            "(SELECT * FROM " + stage.table + " s WHERE " + hasBusinessKey() + ")",
            lookup.matched);
  }

  /** For a key scan: nothing is inserted, counted or refused. */
  void resolveKeys() {
    join();
  }

  void resolve() {
    boolean inserts = lookup.onMissing == OnMissing.INSERT;
    if (inserts && !load.dry) {
      load.counts.lookupMisses += insertPlaceholders();
    }
    join();
    boolean isKey = load.shape.keys.contains(lookup.result);
    String missed =
        " FROM " + stage.good() + " s WHERE s." + missed() + " AND NOT " + load.shape.marked("s");
    long misses = session.number("SELECT count(*)" + missed);
    load.counts.lookupMisses += misses;
    if (misses == 0) {
      return;
    }
    String column = lookup.result.column.name();
    String cause =
        TEXT.get("lookup.miss", Sql.list(lookup.fields(), Column::name), dimension.name());
    if (lookup.onMissing == OnMissing.FAIL) {
      String key = stage.first(load.shape.keyText("s"), missed).orElse("");
      String value =
          stage
              .first(
                  Shape.named(lookup.matched, "s"),
                  missed + " AND " + load.shape.keyText("s") + " = " + Sql.literal(key))
              .orElse("");
      throw new LadleException(TEXT.get("lookup.failed", key, value, dimension.name()));
    } else if (lookup.onMissing == OnMissing.REJECT) {
      stage.refuse(missed, column, cause);
    } else if (isKey && !(inserts && load.dry)) {
      // Two unknown business keys would become the same key, in this run or in a later one.
      stage.refuse(
          missed + " AND " + hasBusinessKey(),
          column,
          cause + " " + TEXT.get("lookup.miss_in_key"));
    }
    if (lookup.onMissing.fallsToNullRow() && !load.dry) {
      nullRow.ensure(session, dimension, Optional.empty());
    }
  }

  private void join() {
    long rows = session.number("SELECT count(*) FROM " + stage.table);
    String key =
        lookup
            .result
            .column
            .type()
            .cast("coalesce(d.key, " + nullRow.stored(dimension.name(), lookup.keyColumn) + ")");
    String query =
        String.format(
            "SELECT s.*, %s AS %s, d.key IS NULL AS %s FROM %s s LEFT JOIN %s d ON %s AND %s AND %s",
            key,
            lookup.result.sql,
            missed(),
            stage.table,
            candidates(),
            match.slots("d", "s"),
            hasBusinessKey(),
            holds());
    List<String> columns =
        lookup.matched.stream().map(slot -> slot.column.name()).collect(toList());
    boolean indexed =
        dimension.isIndexedOn(columns) && match.usesIndexes() && !lookup.versions.isPresent();
    Supplier<Long> joined =
        () -> {
          stage.replace(query);
          return session.number("SELECT count(*) FROM " + stage.table);
        };
    if (load.joining(candidates(), indexed, joined) > rows) {
      throw new LadleException(
          TEXT.get("lookup.ambiguous", dimension.name(), String.join(", ", columns)));
    }
  }

  /** The dimension's rows, with the columns to match under their slots' names. */
  private String candidates() {
    String matched = Sql.list(lookup.matched, slot -> "d." + slot.column.sql() + " AS " + slot.sql);
    String rows = " FROM " + dimension.name().sql() + " d WHERE " + isCandidate();
    if (!lookup.versions.isPresent()) {
      return "(SELECT " + matched + ", d." + lookup.keyColumn.sql() + " AS key" + rows + ")";
    }
    Versions versions = lookup.versions.get();
    return String.format(
        "(SELECT %s, d.%s AS key, d.%s AS valid_from, d.%s AS valid_to, lag(1) OVER w IS NULL AS first, lead(1) OVER w IS NULL AS last%s"
            + " AND EXISTS (SELECT 1 FROM %s s WHERE %s) WINDOW w AS (PARTITION BY %s ORDER BY d.%3$s NULLS FIRST))",
        matched,
        lookup.keyColumn.sql(),
        versions.from.sql(),
        versions.to.sql(),
        rows,
        stage.table,
        match.columns("d", "s"),
        Sql.list(lookup.matched, slot -> "d." + slot.column.sql()));
  }

  /** The null row's business key is only a filler, unless it is the very key that is asked for. */
  private String isCandidate() {
    boolean natural =
        lookup.matched.stream().anyMatch(slot -> slot.column.equals(lookup.keyColumn));
    return natural ? "true" : nullRow.is("d") + " IS NOT TRUE";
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

  /** Inserts a row for each business key that the dimension lacks; gives the facts that had one. */
  private long insertPlaceholders() {
    String unknown =
        String.format(
            " FROM %s s WHERE %s AND NOT %s AND NOT EXISTS (SELECT 1 FROM %s d WHERE %s AND %s)",
            stage.good(),
            hasBusinessKey(),
            load.shape.marked("s"),
            dimension.name().sql(),
            match.columns("d", "s"),
            isCandidate());
    long facts = load.hashed(() -> session.number("SELECT count(*)" + unknown));
    if (facts == 0) {
      return 0;
    }
    Map<String, String> given = new LinkedHashMap<>();
    lookup.matched.forEach(slot -> given.put(slot.column.name(), slot.of("k")));
    lookup.versions.ifPresent(
        v ->
            v.values(v.start(), v.end(), "0")
                .forEach((column, value) -> given.put(column.name(), value)));
    notes
        .get(SURROGATE_SEQUENCE.name())
        .ifPresent(
            name ->
                given.put(notes.get(SURROGATE_COLUMN.name()).orElse(""), Managed.nextValue(name)));
    BlankRows blanks = new BlankRows(session, dimension);
    NullRow.pointAtNullRows(session, blanks, given, new HashSet<>());
    String insert =
        Statements.of(session.dialect()).insert(dimension.name(), blanks.values(given))
            + " FROM (SELECT DISTINCT "
            + Slot.list(lookup.matched, "s")
            + unknown
            + ") k";
    Optional<DatabaseException> refusal =
        session.attempt(() -> load.hashed(() -> session.update(insert)), "23");
    if (refusal.isPresent()) {
      throw new LadleException(
          TEXT.get("lookup.placeholder_refused", dimension.name(), refusal.get().getMessage()),
          refusal.get());
    }
    TableNotes.read(session, dimension.name())
        .add(session, Collections.singletonMap(TableNotes.PLACEHOLDERS, "Y"));
    return facts;
  }

  private String hasBusinessKey() {
    return Sql.any(
        Slot.where(lookup.matched, slot -> slot.field.isPresent()),
        slot -> slot.of("s") + " IS NOT NULL");
  }

  private String missed() {
    return "missed_" + lookup.result.sql;
  }
}
