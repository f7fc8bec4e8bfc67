package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/**
 * The newest marker of each deleted key, which the target cannot show. A row that is older than its
 * key's marker is stale, in whichever run it arrives.
 */
final class DeletedKeys {
  private static final String KNOWN = "ladle_markers";
  private static final String SPELT = "ladle_spelt_markers";
  private static final String OUTDATED = "ladle_outdated_markers";
  private static final String NEWS = "ladle_new_markers";
  private static final String SCOPE = "scope";

  private final Load load;
  private final Shape shape;
  private final Stage stage;
  private final Optional<SideTable> table;
  private final boolean known;
  private final Respelling respelling;

  /** Fetches the markers of the staged keys. */
  DeletedKeys(Load load, Delivery delivery) {
    this.load = load;
    this.shape = load.shape;
    this.stage = delivery.stage;
    table = table(load.session, load.plan);
    // Markers beside a table that is yet to be created are about an earlier one.
    known = !delivery.target.isNew() && table.filter(SideTable::exists).isPresent();
    respelling = new Respelling(load, stage.table, shape.keys);
    if (known && respelling.isLoose()) {
      fetchInAnySpelling();
    } else if (known) {
      String query =
          String.format(
              "SELECT g.*, true AS found FROM %s g WHERE g.%s = %s AND EXISTS (SELECT 1 FROM %s s WHERE %s)",
              table.get().rows(),
              SCOPE,
              scope(),
              stage.table,
              new KeyMatch(load.session, stage.table, shape.keys).slots("g", "s"));
      load.hashed(() -> load.materialize(KNOWN, query));
    }
  }

  /** Gives the markers the spelling of the staged rows. {@link #SPELT} has their own beside it. */
  private void fetchInAnySpelling() {
    List<Slot> ranks = shape.storedRanks();
    String spelt =
        String.format(
            "SELECT %s, %s, %s%s WHERE t.%s = %s",
            Slot.list(shape.keys, "s"),
            Sql.list(shape.keys, key -> key.of("t") + " AS stored_" + key.sql),
            Slot.list(ranks, "t"),
            respelling.joinedTo(table.get().rows()),
            SCOPE,
            scope());
    load.hashed(() -> load.materialize(SPELT, spelt));
    load.materialize(
        KNOWN,
        String.format(
            "SELECT * FROM (SELECT g.*, true AS found, row_number() OVER (PARTITION BY %s ORDER BY %s) AS place FROM %s g) g WHERE place = 1",
            Slot.list(shape.keys, "g"),
            new Ranking(ranks, shape.ranking.lowestWins).newestFirst("g", ranks),
            SPELT));
  }

  /** Where a load keeps them. A source that is the truth needs none. */
  static Optional<SideTable> table(Session session, Plan plan) {
    if (!plan.shape.marker.isPresent() || plan.isKeyed || plan.shape.storedRanks().isEmpty()) {
      return Optional.empty();
    }
    List<Slot> others = plan.shape.storedRanks().stream().map(SideTable::own).collect(toList());
    others.add(SideTable.own(scopeSlot(session)));
    return Optional.of(SideTable.of(session, plan, "deleted", others));
  }

  /** Joins the staged row {@code s} to its key's marker. */
  String join(KeyMatch match) {
    return known ? " LEFT JOIN " + KNOWN + " g ON " + match.slots("g", "s") : "";
  }

  /** Whether the staged row {@code s} is older than that, and {@code t} is no living row. */
  String buries() {
    return known
        ? "(g.found IS NOT NULL AND (t.found IS NULL OR t.gone OR t.blank) AND "
            + shape.ranking.older("s", "g")
            + ")"
        : "false";
  }

  /** Notes the keys whose newest row is a marker, and forgets those that have come back. */
  void record() {
    if (!table.isPresent() || !load.plan.deletes.isPresent()) {
      return;
    }
    KeyMatch match = new KeyMatch(load.session, stage.table, shape.keys);
    List<Slot> kept = new ArrayList<>(shape.keys);
    kept.addAll(shape.storedRanks());
    String isNews =
        known
            ? String.format(
                "CASE WHEN %s THEN g.found IS NULL OR %s ELSE g.found IS NOT NULL AND (%s OR NOT %s) END",
                shape.marked("s"),
                shape.ranking.older("g", "s"),
                load.plan.sourceWins(),
                shape.ranking.older("s", "g"))
            : shape.marked("s");
    String news =
        String.format(
            "SELECT %s, %s AS marked, %s AS %s FROM %s s%s WHERE %s",
            Slot.list(kept, "s"),
            shape.marked("s"),
            scope(),
            SCOPE,
            stage.newest(),
            join(match),
            isNews);
    if (load.hashed(() -> load.materialize(NEWS, news)) > 0) {
      load.sql.analyze(load.session, NEWS, "");
      String stored = "t." + SideTable.own(scopeSlot(load.session)).column.sql();
      table
          .get()
          .delete(outdated(match), match.columns("t", "s") + " AND " + stored + " = " + scope());
      table.get().insert(" FROM " + NEWS + " s WHERE s.marked");
    }
  }

  /** A table of the keys that have news, as their markers spell them. */
  private String outdated(KeyMatch match) {
    if (!known || !respelling.isLoose()) {
      return NEWS;
    }
    String query =
        String.format(
            "SELECT %s FROM %s g JOIN %s s ON %s",
            Sql.list(shape.keys, key -> "g.stored_" + key.sql + " AS " + key.sql),
            SPELT,
            NEWS,
            match.slots("g", "s"));
    load.hashed(() -> load.materialize(OUTDATED, query));
    return OUTDATED;
  }

  /** A key that has left one scope may live on in another. */
  private String scope() {
    String filter = load.plan.target.filter.orElse("");
    return load.session.dialect().literal(Stored.digest(Collections.singletonList(filter)));
  }

  private static Slot scopeSlot(Session session) {
    Column text = new Column(SCOPE, ColumnType.TEXT, false);
    return Slot.internal(SCOPE, session.catalog().columnFor(text, true));
  }
}
