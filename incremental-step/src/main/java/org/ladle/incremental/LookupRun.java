package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.SURROGATE_COLUMN;
import static org.ladle.incremental.LoadSettings.SURROGATE_SEQUENCE;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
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
  private final DimensionRows rows;

  LookupRun(Load load, Lookup lookup, Stage stage) {
    this.load = load;
    this.session = load.session;
    this.lookup = lookup;
    this.stage = stage;
    dimension = lookup.dimension;
    rows = new DimensionRows(load, lookup);
  }

  /** For a key scan: nothing is inserted, counted or refused. */
  void resolveKeys() {
    rows.respell(stage.table);
    rows.resolve(stage.table, lookup.result.sql);
  }

  void resolve() {
    rows.respell(stage.table);
    if (lookup.onMissing == OnMissing.INSERT) {
      load.counts.lookupMisses += insertPlaceholders();
    }
    rows.resolve(stage.table, lookup.result.sql);
    boolean isKey = load.shape.keys.contains(lookup.result);
    String missed =
        " FROM "
            + stage.good()
            + " s WHERE s."
            + lookup.missed()
            + " AND NOT "
            + load.shape.marked("s");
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
    } else if (isKey) {
      // Two unknown business keys would become the same key, in this run or in a later one.
      stage.refuse(
          missed + " AND " + lookup.hasBusinessKey(),
          column,
          cause + " " + TEXT.get("lookup.miss_in_key"));
    }
    if (lookup.onMissing.fallsToNullRow()) {
      rows.nullRow.ensure(load.rehearsal, dimension, Optional.empty());
    }
  }

  /** Inserts a row for each business key that the dimension lacks; gives the facts that had one. */
  private long insertPlaceholders() {
    String unknown =
        String.format(
            " FROM %s s WHERE %s AND NOT %s AND NOT EXISTS (SELECT 1%s AND %s)",
            stage.good(),
            lookup.hasBusinessKey(),
            load.shape.marked("s"),
            rows.findable(),
            rows.match(stage.table).columns("d", "s"));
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
    Optional<String> sequence = rows.notes.get(SURROGATE_SEQUENCE.name());
    Optional<String> drawn = sequence.flatMap(any -> rows.notes.get(SURROGATE_COLUMN.name()));
    drawn.ifPresent(column -> given.put(column, Managed.nextValue(sequence.get())));
    BlankRows blanks = new BlankRows(session, dimension);
    NullRow.pointAtNullRows(load.rehearsal, blanks, given, new HashSet<>());
    String keys = "(SELECT DISTINCT " + Slot.list(lookup.matched, "s") + unknown + ") k";
    long planned = load.hashed(() -> session.number("SELECT count(*) FROM " + keys));
    String insert =
        load.rehearsal.insert(
                dimension, blanks.values(given), column -> drawn.equals(Optional.of(column.name())))
            + " FROM "
            + keys;
    String statement =
        load.dry ? insert : Placeholders.recording(session, dimension, lookup.keyColumn, insert);
    Optional<DatabaseException> refusal =
        session.attempt(
            () ->
                ReadBack.requireCount(
                    dimension.name(), load.hashed(() -> session.update(statement)), planned),
            "23");
    if (refusal.isPresent()) {
      throw new LadleException(
          TEXT.get("lookup.placeholder_refused", dimension.name(), refusal.get().getMessage()),
          refusal.get());
    }
    return facts;
  }
}
