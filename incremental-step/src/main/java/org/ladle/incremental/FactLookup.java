package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ladle.core.LadleException;
import org.ladle.database.ForeignKey;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.TableName;

/**
 * A lookup as {@code ladle_tables} holds it, so that the dimension's load knows its facts. The fact
 * table's notes describe it, and the dimension's name the fact table.
 */
final class FactLookup {
  /** The parts of a note that describe the lookup. A view's {@link KeyOrigin} follows them. */
  private static final int DESCRIBING = 5;

  /** From the facts to the table that has the keys. */
  final ForeignKey reference;

  /** From the facts to what is looked up, which may be a view of that table. */
  private final ForeignKey route;

  final List<String> matched;
  private final List<String> factKey;

  private FactLookup(
      ForeignKey reference, ForeignKey route, List<String> matched, List<String> factKey) {
    this.reference = reference;
    this.route = route;
    this.matched = matched;
    this.factKey = factKey;
  }

  static FactLookup of(Plan plan, Lookup lookup) {
    ForeignKey route =
        new ForeignKey(
            plan.target.name,
            Collections.singletonList(lookup.result.column.name()),
            lookup.dimension.name(),
            Collections.singletonList(lookup.keyColumn.name()));
    return new FactLookup(
        route,
        route,
        lookup.matched.stream().map(slot -> slot.column.name()).collect(toList()),
        plan.shape.keyColumns());
  }

  private static FactLookup noted(TableName facts, String column, String line) {
    List<String> parts = Stored.texts(line);
    List<String> origin = parts.subList(parts.size() > DESCRIBING ? DESCRIBING : 0, parts.size());
    return new FactLookup(
        pointing(facts, column, origin),
        pointing(facts, column, parts),
        Stored.texts(parts.get(3)),
        Stored.texts(parts.get(4)));
  }

  /** Takes texts that begin with a schema, a table and a column. */
  private static ForeignKey pointing(TableName facts, String column, List<String> to) {
    return new ForeignKey(
        facts,
        Collections.singletonList(column),
        new TableName(to.get(0), to.get(1)),
        to.subList(2, 3));
  }

  /** The fact tables that have looked up a dimension itself. */
  static List<TableName> factsOf(TableNotes dimension) {
    return dimension.under(TableNotes.LOOKED_UP_BY).values().stream()
        .map(Stored::texts)
        .map(name -> new TableName(name.get(0), name.get(1)))
        .collect(toList());
  }

  /** The lookups whose columns still hold keys of this dimension. */
  static List<FactLookup> into(Session session, Table dimension) {
    return into(session, dimension.name()).stream()
        .filter(lookup -> dimension.column(lookup.reference.referenced().get(0)).isPresent())
        .collect(toList());
  }

  /**
   * The same for one that may have been dropped. Its notes may have gone with it, and do not name
   * those who look up a view of it.
   */
  static List<FactLookup> into(Session session, TableName dimension) {
    List<FactLookup> lookups = new ArrayList<>();
    if (!session.dialect().isPostgres()) {
      return lookups;
    }
    Set<TableName> tables = new LinkedHashSet<>(factsOf(TableNotes.read(session, dimension)));
    tables.addAll(TableNotes.mentioning(session, TableNotes.LOOKUP, dimension));
    for (TableName facts : tables) {
      if (session.catalog().exists(facts)) {
        Table table = session.catalog().table(facts);
        between(facts, TableNotes.read(session, facts), dimension).stream()
            .filter(lookup -> table.column(lookup.reference.columns().get(0)).isPresent())
            .forEach(lookups::add);
      }
    }
    return lookups;
  }

  /** The lookups in a fact table's notes that give out keys of this dimension. */
  static List<FactLookup> between(TableName facts, TableNotes notes, TableName dimension) {
    return notes.under(TableNotes.LOOKUP).entrySet().stream()
        .map(note -> noted(facts, columnOf(note.getKey()), note.getValue()))
        .filter(lookup -> lookup.reference.to().equals(dimension))
        .collect(toList());
  }

  /** Whether the facts' load knows them by the key that it looks up. */
  boolean isInKey() {
    return factKey.containsAll(route.columns());
  }

  /** A note's name is a digest of the dimension's, a colon, and the column. */
  private static String columnOf(String note) {
    return note.substring(note.indexOf(':') + 1);
  }

  /** Fails if other loads fill the column with keys of another dimension, which look the same. */
  void requireOwnColumn(Session session) {
    TableNotes notes = TableNotes.read(session, route.from());
    String column = route.columns().get(0);
    notes
        .under(TableNotes.LOOKUP)
        .forEach(
            (name, line) -> {
              TableName other = noted(route.from(), column, line).reference.to();
              if (columnOf(name).equals(column)
                  && !other.equals(reference.to())
                  && session.catalog().exists(other)) {
                throw new LadleException(
                    TEXT.get(
                        "references.shared",
                        reference,
                        reference.to(),
                        other,
                        notes.removal(session, TableNotes.LOOKUP + name)));
              }
            });
  }

  /**
   * Tells the dimension's load of this lookup.
   *
   * @param alone whether the load has all the facts, so that no other lookup fills the column
   */
  void note(Session session, TableNotes facts, boolean alone) {
    List<String> parts = new ArrayList<>(description());
    KeyOrigin origin = KeyOrigin.of(session, route.to(), route.referenced().get(0));
    if (!origin.table.equals(route.to())) {
      parts.addAll(origin.texts());
    }
    String column = route.columns().get(0);
    String own = TableNotes.LOOKUP + Stored.digest(parts.subList(0, 2)) + ":" + column;
    facts.remove(
        session,
        property ->
            alone
                && property.startsWith(TableNotes.LOOKUP)
                && columnOf(property.substring(TableNotes.LOOKUP.length())).equals(column)
                && !property.equals(own));
    facts.put(session, own, Stored.line(parts));
    TableName from = route.from();
    List<String> name = Arrays.asList(from.schema(), from.name());
    (route.isSelfReference() ? facts : TableNotes.read(session, route.to()))
        .put(session, TableNotes.LOOKED_UP_BY + Stored.digest(name), Stored.line(name));
  }

  /**
   * The table of the facts that wait at the null row.
   *
   * @param inputs what they are looked up by
   */
  SideTable waiting(Session session, List<Slot> keys, List<Slot> inputs, boolean indexed) {
    List<String> purpose = new ArrayList<>(reference.columns());
    purpose.addAll(description());
    return new SideTable(
        session,
        SideTable.name("waiting", reference.from(), purpose),
        keys,
        inputs.stream().map(SideTable::own).collect(toList()),
        indexed);
  }

  /**
   * Lets facts that are about to lose their row wait for its business key to come back.
   *
   * @param orphaned the condition for those facts, as {@code f}
   */
  void await(Session session, String orphaned) {
    if (!session.catalog().exists(route.to())) {
      return;
    }
    Table facts = session.catalog().table(reference.from());
    Optional<List<Slot>> keys = Slot.ofColumns(facts, factKey, "k");
    Optional<List<Slot>> inputs = Slot.ofColumns(session.catalog().table(route.to()), matched, "m");
    if (!keys.isPresent() || !inputs.isPresent()) {
      return;
    }
    SideTable table = waiting(session, keys.get(), inputs.get(), facts.isIndexedOn(factKey));
    String rows =
        String.format(
            "(SELECT DISTINCT %s, %s FROM %s f JOIN %s d ON %s WHERE %s)",
            Sql.list(keys.get(), slot -> "f." + slot.column.sql() + " AS " + slot.sql),
            Sql.list(inputs.get(), slot -> "d." + slot.column.sql() + " AS " + slot.sql),
            reference.from().sql(),
            route.to().sql(),
            route.joins("f", "d"),
            orphaned);
    table.ensure();
    // A fact that somebody has mended by hand may still be waiting for another key.
    table.delete(rows, new KeyMatch(session, rows, keys.get()).columns("t", "s"));
    table.insert(" FROM " + rows + " s");
  }

  private List<String> description() {
    TableName to = route.to();
    return Arrays.asList(
        to.schema(),
        to.name(),
        route.referenced().get(0),
        Stored.line(matched),
        Stored.line(factKey));
  }
}
