package org.ladle.database.lineage;

import static java.util.stream.Collectors.toList;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.ladle.core.Names;
import org.ladle.database.DatabaseException;
import org.ladle.database.Dialect;
import org.ladle.database.Index;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.TableName;

/** Looks up the tables and views that a query names, as far as the role may see them. */
final class Relations {
  private final Session session;
  private final Map<List<?>, Optional<Relation>> seen = new HashMap<>();

  Relations(Session session) {
    this.session = session;
  }

  /**
   * The relation of a name, with or without its schema.
   *
   * @param viewSchema that of the view whose definition has the name
   */
  Optional<Relation> find(List<String> name, Optional<String> viewSchema) {
    if (name.isEmpty() || name.size() > 2) {
      return Optional.empty();
    }
    String table = name.get(name.size() - 1);
    Optional<String> schema = name.size() == 2 ? Optional.of(name.get(0)) : Optional.empty();
    if (session.dialect().isPostgres()) {
      return seen.computeIfAbsent(name, any -> inPostgres(schema, table));
    }
    Optional<String> home = schema.isPresent() ? schema : viewSchema.filter(s -> !s.isEmpty());
    return seen.computeIfAbsent(
        Arrays.asList(home, table),
        any ->
            unlessRefused(
                    () ->
                        Names.find(table, session.catalog().tablesInSql(home), TableName::name)
                            .map(session.catalog()::table))
                .map(this::relation));
  }

  /** Asks by object id, which unlike a cast of the name takes no right on the schema. */
  private Optional<Relation> inPostgres(Optional<String> schema, String name) {
    String sql =
        "SELECT c.oid, nspname, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid"
            + " AND attnum > 0 AND NOT attisdropped ORDER BY attnum),"
            + " CASE WHEN relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid) END"
            + " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relname = "
            + Sql.literal(name)
            + schema
                .map(s -> " AND nspname = " + Sql.literal(s))
                .orElse(" AND pg_table_is_visible(c.oid)");
    return session
        .query(
            sql,
            row ->
                new Relation(
                    row.getString(2),
                    array(row, 3),
                    postgresKeys(row.getLong(1)),
                    Optional.ofNullable(row.getString(4))))
        .stream()
        .findAny();
  }

  /** An index covers a table's partitions, but not the tables that inherit from it. */
  private List<List<String>> postgresKeys(long table) {
    return session.query(
        "SELECT ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid"
            + " AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1]))"
            + " FROM pg_index JOIN pg_class c ON c.oid = indrelid"
            + " WHERE indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL"
            + " AND (relkind = 'p' OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid))"
            + " AND c.oid = "
            + table,
        row -> array(row, 1));
  }

  private Relation relation(Table table) {
    List<List<String>> keys =
        table.indexes().stream().filter(Index::isUnique).map(Index::columns).collect(toList());
    Optional<String> definition =
        keys.isEmpty()
            ? unlessRefused(() -> session.text(definitionQuery(table.name())))
            : Optional.empty();
    return new Relation(table.name().schema(), table.columnNames(), keys, definition);
  }

  private String definitionQuery(TableName view) {
    Dialect dialect = session.dialect();
    String schema = dialect.literal(view.schema());
    String name = dialect.literal(view.name());
    switch (dialect.product()) {
      case "SQLite":
        return "SELECT sql FROM sqlite_master WHERE type = 'view' AND name = " + name;
      case "Oracle":
        return "SELECT text FROM all_views WHERE owner = " + schema + " AND view_name = " + name;
      case "Microsoft SQL Server":
        // Its information schema cuts a definition at 4,000 characters.
        return "SELECT OBJECT_DEFINITION(OBJECT_ID(" + dialect.literal(view.sql()) + ", 'V'))";
      default:
        return "SELECT VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE TABLE_SCHEMA = "
            + schema
            + " AND TABLE_NAME = "
            + name;
    }
  }

  /** Outside PostgreSQL a refused statement leaves the transaction usable. */
  private static <T> Optional<T> unlessRefused(Supplier<Optional<T>> lookUp) {
    try {
      return lookUp.get();
    } catch (DatabaseException e) {
      if (e.isPassing() || e.is("55P03")) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static List<String> array(ResultSet row, int column) throws SQLException {
    return Arrays.asList((String[]) row.getArray(column).getArray());
  }
}
