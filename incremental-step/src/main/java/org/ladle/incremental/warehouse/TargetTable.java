package org.ladle.incremental.warehouse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.ForeignKey;
import org.ladle.database.schema.Table;
import org.ladle.database.schema.TableName;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.TargetSyntax;
import org.ladle.incremental.plan.ColumnMapping;
import org.ladle.incremental.plan.Lookup;
import org.ladle.incremental.plan.ManagedColumns;
import org.ladle.incremental.plan.MappedColumn;
import org.ladle.incremental.plan.NullRow;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.plan.Target;
import org.ladle.incremental.plan.TargetDdl;
import org.ladle.incremental.stage.KeyMatch;
import org.ladle.incremental.stage.Workspace;
import org.ladle.incremental.state.FactLookup;
import org.ladle.incremental.state.SideTable;
import org.ladle.incremental.state.TableNotes;

/** The target's rows as a load sees them, once it is this run's turn. */
public final class TargetTable {

  private final TablePlan plan;
  private final Workspace work;
  public final DimensionWriter dimensions;
  private final ColumnMapping mapping;
  private final TargetSyntax sql;

  public final TableName name;

  /** As it stands, and what the load is to add. */
  public final Target planned;

  /** Whether the run only counts. It then writes to nothing but temporary tables. */
  public final boolean dry;

  public final TableNotes notes;
  public final Optional<NullRow> nullRow;

  public final Placeholders placeholders;
  public final ForeignRows foreignRows;
  public final TargetUpdates updates;
  private final String alias;
  private final boolean joinsByIndex;
  private @Nullable ColumnChanges columns;

  public TargetTable(TablePlan plan, Workspace work, DimensionWriter dimensions) {
    this.plan = plan;
    this.work = work;
    this.dimensions = dimensions;
    this.mapping = plan.mapping;
    this.sql = work.sql;
    planned = plan.target.refreshed(work.db.catalog());
    name = planned.name;
    dry = dimensions.dry;
    alias = name.quote(name.name());
    joinsByIndex = planned.table.filter(this::joinsByIndex).isPresent();
    notes = TableNotes.read(work.db, name);
    Optional<NullRow> noted = planned.table.flatMap(table -> NullRow.noted(sql, table, notes));
    nullRow = noted.isPresent() ? noted : NullRow.planned(plan);
    placeholders = new Placeholders(plan, work, planned, notes, dimensions);
    foreignRows = new ForeignRows(plan, work, this);
    updates = new TargetUpdates(plan, work, this);
  }

  /**
   * All rows that are {@link #isReal}, with the loaded columns under their work names, and: {@code
   * found}, always true; {@code scoped}, within this load's scope; {@code blank}, a placeholder;
   * {@code gone}, soft-deleted or a version that has ended. With history also {@code valid_from},
   * {@code valid_to} and {@code version}.
   */
  public String all() {
    ManagedColumns managed = plan.managed;
    String placeholder = placeholders.is(alias);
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
        Sql.list(mapping.loaded(), mapped -> mapped.in(alias) + " AS " + mapped.sql),
        isInScope(),
        placeholder,
        gone,
        history,
        planned.relation(dimensions.rows(name)),
        isReal(alias));
  }

  /** Whether the table's row, under the table's own name, is within this load's scope. */
  public String isInScope() {
    List<String> scope = new ArrayList<>();
    planned.filter.ifPresent(filter -> scope.add(Sql.opaque(filter)));
    mapping
        .sourceId()
        .ifPresent(
            id -> scope.add(column(id.column) + " = " + sql.literal(id.type(), id.constant.get())));
    return Sql.all(scope, s -> s);
  }

  /** FROM and WHERE for the rows that this load has written or could have, as {@code t}. */
  public String own() {
    return " FROM " + all() + " t WHERE t.scoped AND NOT t.blank";
  }

  /** Whether those are all that the table has. */
  public boolean isAllOwn() {
    return !isNew()
        && !planned.isAltered()
        && plan.hasWholeTarget()
        && !nullRow.isPresent()
        && !placeholders.exist();
  }

  /** The same without those that have been deleted or have ended. */
  public String living() {
    return own() + " AND NOT t.gone";
  }

  /** The same, to be joined to the keys of a temporary table. */
  public String living(KeyMatch match, String table) {
    return " FROM " + matching(match, table) + " t WHERE t.scoped AND NOT t.blank AND NOT t.gone";
  }

  /** Whether the table's row of this alias is neither the null row nor somebody else's. */
  public String isReal(String row) {
    return nullRow.map(found -> found.is(row) + " IS NOT TRUE AND ").orElse("")
        + foreignRows.exclude(row);
  }

  /** The dimension of one of the load's lookups, as it is by now. */
  public DimensionRows dimension(Lookup lookup) {
    return new DimensionRows(plan, work, dimensions, lookup);
  }

  /**
   * Gives a temporary table's rows their dimensions' keys. Nothing is inserted, counted or refused.
   */
  public void lookUpQuietly(List<Lookup> lookups, String table) {
    for (Lookup lookup : lookups) {
      DimensionRows dimension = dimension(lookup);
      dimension.respell(table);
      dimension.resolve(table, lookup.result.sql);
    }
  }

  /** The same once the table and its columns have been created. Those still count as new. */
  public TargetTable withItsColumns() {
    if (planned.added.isEmpty()) {
      return this;
    }
    TargetTable now = new TargetTable(plan, work, dimensions);
    now.columns = columns();
    return now;
  }

  /** To be asked first before this run is recorded. */
  public ColumnChanges columns() {
    if (columns == null) {
      columns = new ColumnChanges(plan, planned, work.db);
    }
    return columns;
  }

  /**
   * The columns that tell one row from another where there is no key. A row that is only appended
   * never gets the value that a step after an Input would give it now.
   */
  public List<MappedColumn> identity() {
    return MappedColumn.where(
        mapping.compared(),
        mapped ->
            plan.deletes.isPresent()
                || plan.source
                    .map(source -> source.incoming.find(mapped.label()).isPresent())
                    .orElse(true));
  }

  /** Whether this run creates the table. */
  public boolean isNew() {
    return !planned.table.isPresent();
  }

  /** A side table's rows. Beside a table that is yet to be created, they are of an earlier one. */
  public String rowsOf(SideTable side) {
    return "(SELECT * FROM " + side.rows() + " r WHERE " + !isNew() + ")";
  }

  /** The lookups of Ladle's loads that point at the target. */
  public List<FactLookup> lookedUpBy() {
    return planned.table.map(table -> FactLookup.into(work.db, table)).orElseGet(ArrayList::new);
  }

  /**
   * Whether facts hold one of these columns' values. A mirror's children change with their parents.
   */
  public boolean isReferencedBy(List<MappedColumn> columns) {
    if (isNew()) {
      return false;
    }
    List<ForeignKey> keys = new ArrayList<>();
    lookedUpBy().forEach(lookup -> keys.add(lookup.reference));
    if (!plan.mirrored.isPresent()) {
      keys.addAll(work.db.catalog().foreignKeys(name));
      plan.deletes.ifPresent(deletes -> keys.addAll(deletes.references));
    }
    return keys.stream()
        .filter(key -> key.to().equals(name))
        .anyMatch(
            key ->
                columns.stream()
                    .anyMatch(mapped -> key.referenced().contains(mapped.column.name())));
  }

  /** The loaded columns in which the server would put a number or the time in place of NULL. */
  public List<MappedColumn> replacingNulls() {
    return MappedColumn.where(
        mapping.loaded(),
        mapped ->
            work.db.target().replacesNulls()
                && mapped.column.isNotNull()
                && mapped.column.origin() != Column.Default.NONE);
  }

  /** Whether rows of the target point at each other. */
  public boolean refersToItself() {
    return plan.deletes
            .filter(
                deletes ->
                    deletes.references.stream()
                        .filter(work::heeds)
                        .anyMatch(ForeignKey::isSelfReference))
            .isPresent()
        || !FactLookup.between(name, notes, name).isEmpty()
        || (!isNew() && work.foreignKeys(name).stream().anyMatch(ForeignKey::isSelfReference));
  }

  /** Runs a statement that joins the target by its key. */
  public <T> T joining(KeyMatch match, Supplier<T> statement) {
    // A new column is filled in all rows, and once it is there, all() no longer describes the
    // table.
    boolean selective = planned.added.isEmpty() && joinsByIndex && match.usesIndexes();
    return selective && work.trustsPlanner(all())
        ? work.db.optimizer().inOnePass(work.stage(), name, mapping.keys.get(0).column, statement)
        : work.hashed(statement);
  }

  /** {@link #all}, to be joined to the keys of a temporary table. */
  public String matching(KeyMatch match, String table) {
    if (!planned.table.isPresent()) {
      return all();
    }
    return joinsByIndex
        ? all()
        : work.joinable("ladle_matching", all(), match.isIn(table, "t"), mapping.keys);
  }

  /** Whether an index finds a row by its key. */
  public boolean isIndexed() {
    return planned.table.isPresent() && !new TargetDdl(plan, planned).keyIndex().isPresent();
  }

  private boolean joinsByIndex(Table table) {
    List<String> key = MappedColumn.columnNames(mapping.businessKeys());
    Optional<String> sourceId = mapping.sourceId().map(mapped -> mapped.column.name());
    return key.isEmpty() || work.db.target().joinsByIndex(table, key, sourceId, isIndexed());
  }

  private String column(Column column) {
    return alias + "." + column.sql();
  }
}
