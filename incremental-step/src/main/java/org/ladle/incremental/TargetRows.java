package org.ladle.incremental;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.ladle.database.Column;
import org.ladle.database.ForeignKey;
import org.ladle.database.Sql;
import org.ladle.database.TableName;
import org.ladle.incremental.Choices.OnMissing;

/** The target's rows as a load sees them, once it is this run's turn. */
final class TargetRows {
  final Target target;
  final TableNotes notes;
  final Optional<NullRow> nullRow;

  final Placeholders placeholders;
  final Bystanders bystanders;

  private final Load load;
  private final String alias;

  private TargetRows(Load load) {
    this.load = load;
    target = load.plan.target.refreshed(load.session.catalog());
    alias = target.name.quote(target.name.name());
    notes = TableNotes.read(load.session, target.name);
    Optional<NullRow> noted = target.table.flatMap(table -> NullRow.noted(table, notes));
    nullRow = noted.isPresent() ? noted : NullRow.planned(load.plan);
    placeholders = new Placeholders(load, target, notes);
    bystanders = new Bystanders(load, this);
  }

  /**
   * Waits for the runs that use the target, its dimensions or its facts. All runs take their locks
   * in one order, and before any row's, so they cannot deadlock. A dry run waits for none.
   */
  static TargetRows lock(Load load) {
    Plan plan = load.plan;
    Map<TableName, Boolean> exclusive = new TreeMap<>(Comparator.comparing(TableName::sql));
    plan.shape.lookups.forEach(
        lookup ->
            exclusive.merge(
                KeyOrigin.of(load.session, lookup.dimension.name(), lookup.keyColumn.name()).table,
                lookup.onMissing == OnMissing.INSERT,
                Boolean::logicalOr));
    plan.deletes.ifPresent(
        deletes -> deletes.references.forEach(key -> exclusive.put(key.from(), true)));
    exclusive.put(plan.target.name, true);
    if (!load.dry) {
      exclusive.forEach((table, alone) -> load.sql.lock(load.session, table, alone));
    }
    TargetRows rows = new TargetRows(load);
    LostKeys.refuse(load, rows);
    return rows;
  }

  /**
   * All rows that are {@link #isReal}, with the loaded columns under their slots' names, and:
   * {@code found}, always true; {@code scoped}, within this load's scope; {@code blank}, a
   * placeholder; {@code gone}, soft-deleted or a version that has ended. With history also {@code
   * valid_from}, {@code valid_to} and {@code version}.
   */
  String all() {
    Managed managed = load.plan.managed;
    String placeholder = placeholders.is(alias);
    List<String> scope = new ArrayList<>();
    target.filter.ifPresent(filter -> scope.add(Sql.enclosed(filter)));
    load.shape
        .sourceId()
        .ifPresent(
            id ->
                scope.add(column(id.column) + " = " + id.column.type().literal(id.constant.get())));
    String gone =
        managed
            .versions
            .map(v -> "NOT " + v.isOpen(column(v.to)) + " AND NOT " + placeholder)
            .orElse(managed.isDeleted(alias));
    String history =
        managed
            .versions
            .map(
                v ->
                    String.format(
                        ", %s AS valid_from, %s AS valid_to, %s AS version",
                        column(v.from), column(v.to), v.number.map(this::column).orElse("0")))
            .orElse("");
    return String.format(
        "(SELECT %s, true AS found, %s AS scoped, %s AS blank, (%s) AS gone%s FROM %s WHERE %s)",
        Sql.list(load.shape.loaded(), slot -> column(slot.column) + " AS " + slot.sql),
        Sql.all(scope, s -> s),
        placeholder,
        gone,
        history,
        target.relation(load.rehearsal.rows(target.name)),
        isReal(alias));
  }

  /** FROM and WHERE for the rows that this load has written or could have, as {@code t}. */
  String own() {
    return " FROM " + all() + " t WHERE t.scoped AND NOT t.blank";
  }

  /** The same without those that have been deleted or have ended. */
  String living() {
    return own() + " AND NOT t.gone";
  }

  /** Whether the table's row of this alias is neither the null row nor a bystander. */
  String isReal(String row) {
    return nullRow.map(found -> found.is(row) + " IS NOT TRUE AND ").orElse("")
        + bystanders.exclude(row);
  }

  /** Whether this run creates the table. */
  boolean isNew() {
    return !target.table.isPresent();
  }

  /** The lookups of Ladle's loads that point at the target. */
  List<FactLookup> lookedUpBy() {
    return target
        .table
        .map(table -> FactLookup.into(load.session, table))
        .orElseGet(ArrayList::new);
  }

  /** Whether a foreign key or a lookup points at the column of one of these slots. */
  boolean isReferencedBy(List<Slot> slots) {
    if (isNew()) {
      return false;
    }
    List<ForeignKey> keys = new ArrayList<>(load.session.catalog().foreignKeys(target.name));
    lookedUpBy().forEach(lookup -> keys.add(lookup.reference));
    load.plan.deletes.ifPresent(deletes -> keys.addAll(deletes.references));
    return keys.stream()
        .filter(key -> key.to().equals(target.name))
        .anyMatch(
            key -> slots.stream().anyMatch(slot -> key.referenced().contains(slot.column.name())));
  }

  /** Whether rows of the target point at each other. */
  boolean refersToItself() {
    return load.plan.deletes.filter(DeletePlan::hasSelfReference).isPresent()
        || !FactLookup.between(target.name, notes, target.name).isEmpty()
        || (!isNew()
            && load.session.catalog().foreignKeys(target.name).stream()
                .anyMatch(ForeignKey::isSelfReference));
  }

  /** Runs a statement that joins the target by its key. */
  <T> T joining(KeyMatch match, Supplier<T> statement) {
    // A new column is filled in all rows, and once it is there, all() no longer describes the
    // table.
    boolean selective = target.added.isEmpty() && isIndexed() && match.usesIndexes();
    return selective && load.trustsPlanner(all())
        ? load.sql.inOnePass(load.session, target.name, load.shape.keys.get(0).column, statement)
        : load.hashed(statement);
  }

  /** {@link #all}, to be joined to the keys of a temporary table. */
  String matching(KeyMatch match, String table) {
    if (!target.table.isPresent()) {
      return all();
    }
    return load.sql.matching(
        load,
        all(),
        "EXISTS (SELECT 1 FROM " + table + " s WHERE " + match.slots("t", "s") + ")",
        isIndexed());
  }

  boolean isIndexed() {
    return target.table.isPresent() && !new TargetDdl(load.plan, target).keyIndex().isPresent();
  }

  private String column(Column column) {
    return alias + "." + column.sql();
  }
}
