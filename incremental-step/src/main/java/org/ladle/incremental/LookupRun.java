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

  /** The misses that were counted against an earlier delta, and are still among the good rows. */
  private long atNullRow;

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

  /** Comes before any lookup is resolved, since another may find the placeholders of this one. */
  void prepare() {
    rows.requireSameZone();
    rows.respell(stage.table);
    if (lookup.onMissing == OnMissing.INSERT) {
      load.counts.lookupMisses += insertPlaceholders();
    }
  }

  void resolve() {
    rows.respell(stage.table);
    rows.resolve(stage.table, lookup.result.sql);
    if (!rows.growsInThisRun()) {
      settle(missed());
    }
  }

  /**
   * Deals with the misses of a lookup into the target, once the delta shows which rows arrive.
   * Those that wait for one are written with the null row's key at first.
   *
   * @return whether rows have been marked, so that the delta no longer holds
   */
  boolean settleAgainstDelta() {
    if (!rows.growsInThisRun()) {
      return false;
    }
    load.counts.lookupMisses -= atNullRow;
    long misses = settle(missed() + " AND NOT " + rows.arrives(stage.table));
    boolean rejects = lookup.onMissing == OnMissing.REJECT;
    atNullRow = rejects ? 0 : misses;
    if (rejects && misses > 0) {
      return true;
    }
    if (session.holds("EXISTS (SELECT" + missed() + ")")) {
      rows.nullRow.ensure(load.rehearsal, dimension, Optional.empty());
    }
    return false;
  }

  /** FROM and WHERE for the staged rows that have been looked up in vain. */
  private String missed() {
    return String.format(
        " FROM %s s WHERE s.%s AND NOT %s", stage.good(), lookup.missed(), load.shape.marked("s"));
  }

  /** Counts these rows, does with them what the settings say, and gives their number. */
  private long settle(String missed) {
    boolean isKey = load.shape.keys.contains(lookup.result);
    long misses = load.hashed(() -> session.number("SELECT count(*)" + missed));
    load.counts.lookupMisses += misses;
    if (misses == 0) {
      return 0;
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
    return misses;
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
    KeylessPlaceholders.refuseToMake(load, lookup, rows.notes);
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
