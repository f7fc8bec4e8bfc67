package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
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
  final ForeignKey reference;
  private final List<String> matched;
  private final List<String> factKey;

  private FactLookup(ForeignKey reference, List<String> matched, List<String> factKey) {
    this.reference = reference;
    this.matched = matched;
    this.factKey = factKey;
  }

  static FactLookup of(Plan plan, Lookup lookup) {
    return new FactLookup(
        new ForeignKey(
            plan.target.name,
            Collections.singletonList(lookup.result.column.name()),
            lookup.dimension.name(),
            Collections.singletonList(lookup.keyColumn.name())),
        lookup.matched.stream().map(slot -> slot.column.name()).collect(toList()),
        plan.shape.keyColumns());
  }

  /** The fact tables that have looked up a dimension. */
  static List<TableName> factsOf(TableNotes dimension) {
    return dimension.under(TableNotes.LOOKED_UP_BY).values().stream()
        .map(Stored::texts)
        .map(name -> new TableName(name.get(0), name.get(1)))
        .collect(toList());
  }

  /** The lookups of a fact table whose columns still hold keys of this dimension. */
  static List<FactLookup> between(Session session, TableName facts, Table dimension) {
    List<FactLookup> lookups = new ArrayList<>();
    if (!session.catalog().exists(facts)) {
      return lookups;
    }
    Table table = session.catalog().table(facts);
    TableNotes.read(session, facts)
        .under(TableNotes.LOOKUP)
        .forEach(
            (column, line) -> {
              List<String> parts = Stored.texts(line);
              TableName to = new TableName(parts.get(0), parts.get(1));
              if (to.equals(dimension.name())
                  && table.column(column).isPresent()
                  && dimension.column(parts.get(2)).isPresent()) {
                ForeignKey key =
                    new ForeignKey(
                        facts, Collections.singletonList(column), to, parts.subList(2, 3));
                lookups.add(
                    new FactLookup(key, Stored.texts(parts.get(3)), Stored.texts(parts.get(4))));
              }
            });
    return lookups;
  }

  void note(Session session, TableNotes facts) {
    facts.put(session, TableNotes.LOOKUP + reference.columns().get(0), Stored.line(description()));
    TableName from = reference.from();
    List<String> name = Arrays.asList(from.schema(), from.name());
    (reference.isSelfReference() ? facts : TableNotes.read(session, reference.to()))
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
    Table facts = session.catalog().table(reference.from());
    Optional<List<Slot>> keys = Slot.ofColumns(facts, factKey, "k");
    Optional<List<Slot>> inputs =
        Slot.ofColumns(session.catalog().table(reference.to()), matched, "m");
    if (!keys.isPresent() || !inputs.isPresent() || factKey.containsAll(reference.columns())) {
      return;
    }
    SideTable table = waiting(session, keys.get(), inputs.get(), facts.isIndexedOn(factKey));
    String rows =
        String.format(
            "(SELECT DISTINCT %s, %s FROM %s f JOIN %s d ON %s WHERE %s)",
            Sql.list(keys.get(), slot -> "f." + slot.column.sql() + " AS " + slot.sql),
            Sql.list(inputs.get(), slot -> "d." + slot.column.sql() + " AS " + slot.sql),
            reference.from().sql(),
            reference.to().sql(),
            reference.joins("f", "d"),
            orphaned);
    table.ensure();
    // A fact that somebody has mended by hand may still be waiting for another key.
    table.delete(rows, new KeyMatch(session, rows, keys.get()).columns("t", "s"));
    table.insert(" FROM " + rows + " s");
  }

  private List<String> description() {
    TableName to = reference.to();
    return Arrays.asList(
        to.schema(),
        to.name(),
        reference.referenced().get(0),
        Stored.line(matched),
        Stored.line(factKey));
  }
}
