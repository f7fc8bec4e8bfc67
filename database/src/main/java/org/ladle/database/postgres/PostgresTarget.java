package org.ladle.database.postgres;

import static org.ladle.database.postgres.PostgresSyntax.SQL;
import static org.ladle.database.postgres.PostgresSyntax.TEXT;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.ladle.core.LadleException;
import org.ladle.database.dialect.Catalog;
import org.ladle.database.dialect.KeySuspension;
import org.ladle.database.dialect.Rebuilder;
import org.ladle.database.dialect.Spelling;
import org.ladle.database.dialect.TargetDialect;
import org.ladle.database.dialect.TemporaryTables;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.ForeignKey;
import org.ladle.database.schema.TableColumn;
import org.ladle.database.schema.TableName;
import org.ladle.database.session.Session;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.TargetSyntax;
import org.ladle.database.type.ColumnType;

/** Writes PostgreSQL. */
final class PostgresTarget implements TargetDialect {

  private static final String CASCADING =
      " FROM pg_constraint WHERE contype = 'f' AND confdeltype IN ('c', 'n', 'd') AND conparentid = 0";

  private final Session session;
  private final PostgresProtocol protocol;
  private final Catalog catalog;
  private final SuspendedKeys suspendedKeys;

  PostgresTarget(Session session, PostgresProtocol protocol, Catalog catalog) {
    this.session = session;
    this.protocol = protocol;
    this.catalog = catalog;
    suspendedKeys = new SuspendedKeys(session);
  }

  @Override
  public TargetSyntax syntax() {
    return SQL;
  }

  @Override
  public TemporaryTables temporaryTables() {
    return new PostgresTemporaryTables(session, new Copy(session, protocol));
  }

  @Override
  public boolean undoesDefinitions() {
    return true;
  }

  @Override
  public TableColumn origin(TableColumn column) {
    return new ViewColumns(session, catalog).origin(column);
  }

  @Override
  public List<TableName> readableTables(String name) {
    return session.query(
        "SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relname = "
            + SQL.literal(name)
            + " AND relkind = 'r' AND relpersistence <> 't' AND has_schema_privilege(n.oid, 'USAGE')"
            + " AND has_table_privilege(c.oid, 'SELECT') ORDER BY 1",
        row -> new TableName(row.getString(1), name));
  }

  @Override
  public boolean cascadesDeletes(ForeignKey key) {
    return session.has(PostgresCatalog.foreignKeysLike(key) + " AND confdeltype = 'c'");
  }

  @Override
  public Optional<Rebuilder> rebuilder() {
    return Optional.of(new PostgresRebuilder(session));
  }

  @Override
  public void prepare(TableName table) {
    // Joins of a whole delivery go to disk several times over with the default of 4 MB.
    session.execute(
        "SELECT set_config('work_mem', '64MB', true) WHERE pg_size_bytes(current_setting('work_mem')) < 64 << 20;"
            + " SET LOCAL client_min_messages = warning");
  }

  @Override
  public Runnable deferIndexes(TableName table, BooleanSupplier areMany) {
    return areMany.getAsBoolean() ? DeferredIndexes.of(session, table) : () -> {};
  }

  /** An advisory lock needs no right, works before the table exists, and leaves vacuum alone. */
  @Override
  public void lock(TableName table, boolean exclusive) {
    session.execute(
        "SELECT pg_advisory_xact_lock"
            + (exclusive ? "(" : "_shared(")
            + TargetDialect.lockId(table).getMostSignificantBits()
            + ")");
  }

  @Override
  public void checkConstraints() {
    suspendedKeys.check();
  }

  @Override
  public Optional<KeySuspension> keySuspension() {
    return Optional.of(suspendedKeys);
  }

  @Override
  public boolean createIfMissing(TableName table, String columns) {
    if (catalog.exists(table)) {
      return false;
    }
    // Of two transactions that create a table if it does not exist, the second would fail.
    lock(table, true);
    boolean missing = !catalog.exists(table);
    if (missing) {
      session.execute(SQL.createTable(table, columns));
    }
    return missing;
  }

  @Override
  public void indexNewTable(TableName table, List<String> columns) {
    session.execute(SQL.addIndex(table, columns));
  }

  @Override
  public boolean mayKeepRecords(TableName table) {
    return session.holds(
        catalog.exists(table)
            ? Sql.all(
                Arrays.asList("'SELECT'", "'INSERT'"),
                right -> "has_table_privilege(" + SQL.regclass(table) + ", " + right + ")")
            : "has_schema_privilege(" + SQL.literal(table.schema()) + ", 'CREATE')");
  }

  @Override
  public ColumnType toCreate(ColumnType type, int keyColumns, List<ColumnType> row) {
    return type.isSpan() ? ColumnType.INTERVAL : type;
  }

  @Override
  public Optional<String> widening(TableName table, Column wider) {
    return new PostgresColumns(session).widening(table, wider);
  }

  @Override
  public Optional<String> skipGivenNumbers(TableName table, Column column) {
    return new PostgresColumns(session).skipGivenNumbers(table, column);
  }

  @Override
  public List<List<String>> uniqueColumns(TableName table) {
    return new PostgresColumns(session).unique(table);
  }

  @Override
  public String storable(String message) {
    return SQL.literal(Encoding.storable(session, message));
  }

  @Override
  public UnaryOperator<String> folding(Spelling spelling) {
    return new Folding(session, spelling);
  }

  @Override
  public boolean mayAlterWrites(TableName table) {
    return session.holds(
        String.format(
            "EXISTS (WITH RECURSIVE family (id) AS (SELECT %s::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id)"
                + " SELECT FROM family JOIN pg_class c ON c.oid = id WHERE relhasrules OR row_security_active(id)"
                + " OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = id AND NOT tgisinternal AND tgenabled <> 'D'))",
            SQL.regclass(table)));
  }

  @Override
  public boolean countsAllUpdatedRows() {
    return true;
  }

  @Override
  public boolean deletesSelfReferences() {
    return true;
  }

  @Override
  public boolean restrictsDeletes(ForeignKey key) {
    return session.has(PostgresCatalog.foreignKeysLike(key) + " AND confdeltype IN ('a', 'r')");
  }

  @Override
  public void requireVisibleReferences(TableName table) {
    refuseRowSecurity(table);
    refuseKeysToRelatives(table);
  }

  @Override
  public void requireVisibleFacts(TableName table, TableName facts) {
    if (session.holds("row_security_active(" + SQL.regclass(facts) + ")")) {
      throw new LadleException(TEXT.get("references.row_security", table, facts));
    }
  }

  private void refuseRowSecurity(TableName target) {
    session
        .text(
            "SELECT conrelid::regclass::text"
                + CASCADING
                + " AND row_security_active(conrelid) AND confrelid = "
                + SQL.regclass(target))
        .ifPresent(
            facts -> {
              throw new LadleException(TEXT.get("references.row_security", target, facts));
            });
  }

  /** The target's own foreign keys lack those to its partitions, and to the table it is one of. */
  private void refuseKeysToRelatives(TableName target) {
    List<String> refusals =
        session.query(
            String.format(
                "WITH RECURSIVE below (id) AS (SELECT %1$s::oid UNION"
                    + " SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = id)"
                    + " SELECT conrelid::regclass::text, confrelid::regclass::text%2$s"
                    + " AND confrelid <> %1$s AND confrelid IN"
                    + " (TABLE below UNION SELECT relid::oid FROM pg_partition_ancestors(%1$s))",
                SQL.regclass(target), CASCADING),
            row -> TEXT.get("references.relative", target, row.getString(1), row.getString(2)));
    if (!refusals.isEmpty()) {
      throw new LadleException(refusals.get(0));
    }
  }
}
