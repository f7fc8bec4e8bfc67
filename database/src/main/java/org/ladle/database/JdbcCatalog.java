package org.ladle.database;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** A source's catalog, as its JDBC driver tells it. */
class JdbcCatalog implements Catalog {
  private static final int ORACLE_ZONED = -101;
  private static final int ORACLE_LOCAL_ZONED = -102;
  private static final int ORACLE_BINARY_FLOAT = 100;
  private static final int ORACLE_BINARY_DOUBLE = 101;
  private static final int SQL_SERVER_ZONED = -155;

  final Session session;
  final JdbcDialect dialect;

  JdbcCatalog(Session session, JdbcDialect dialect) {
    this.session = session;
    this.dialect = dialect;
  }

  private interface Listing {
    ResultSet open(DatabaseMetaData database) throws SQLException;
  }

  @Override
  public String address() {
    String database = session.call(() -> Objects.toString(session.connection().getCatalog(), ""));
    return String.join(" ", dialect.product(), server(), database);
  }

  private String server() {
    if (dialect.isSqlServer()) {
      return said("SELECT CAST(SERVERPROPERTY('ServerName') AS nvarchar(256))");
    }
    if (dialect.isOracle()) {
      return said(
          "SELECT SYS_CONTEXT('USERENV', 'DB_UNIQUE_NAME') || '.' || SYS_CONTEXT('USERENV', 'DB_DOMAIN')"
              + " || '/' || SYS_CONTEXT('USERENV', 'CON_NAME') FROM dual");
    }
    if (dialect instanceof SqliteDialect) {
      return said("SELECT file FROM pragma_database_list WHERE name = 'main'");
    }
    return Urls.of(session);
  }

  final String said(String query) {
    return session.text(query).orElse("");
  }

  @Override
  public List<String> schemas() {
    return list(DatabaseMetaData::getSchemas, row -> row.getString("TABLE_SCHEM"));
  }

  @Override
  public Optional<String> preferredSchema() {
    return session.preferredSchema();
  }

  @Override
  public Optional<String> currentSchema() {
    return Optional.of(
        session.call(() -> Optional.ofNullable(session.connection().getSchema())).orElse(""));
  }

  @Override
  public List<TableName> tablesInSql(Optional<String> schema) {
    List<TableName> tables = new ArrayList<>();
    Optional<String> found = schema.isPresent() ? schema(schema) : currentSchema();
    if (found.isPresent()) {
      // The schema is a pattern to the driver, so it may list too much.
      list(
          database -> database.getTables(session.connection().getCatalog(), found.get(), "%", null),
          row -> {
            String owner = row.getString("TABLE_SCHEM");
            String name = row.getString("TABLE_NAME");
            boolean wanted =
                (owner == null || owner.equals(found.get()))
                    && !row.getString("TABLE_TYPE").contains("INDEX");
            return wanted && tables.add(new TableName(dialect, found.get(), name));
          });
    }
    return tables;
  }

  @Override
  public Table table(TableName name) {
    Map<Integer, String> key = new TreeMap<>();
    list(
        database ->
            database.getPrimaryKeys(session.connection().getCatalog(), name.schema(), name.name()),
        row -> Optional.ofNullable(key.put(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME"))));
    List<Index> indexes = new ArrayList<>();
    if (!key.isEmpty()) {
      indexes.add(new Index("PRIMARY", new ArrayList<>(key.values()), true, true));
    }
    // Drivers do not all tell a partial index from a whole one, so only the primary key is trusted.
    Map<String, List<String>> others = new LinkedHashMap<>();
    if (!key.isEmpty()) {
      list(
          database ->
              database.getIndexInfo(
                  session.connection().getCatalog(), name.schema(), name.name(), false, true),
          row ->
              others
                  .computeIfAbsent(
                      String.valueOf(row.getString("INDEX_NAME")), any -> new ArrayList<>())
                  .add(String.valueOf(row.getString("COLUMN_NAME"))));
    }
    others.forEach((index, columns) -> indexes.add(new Index(index, columns, false, false)));
    return new Table(
        name, 'r', false, columns("SELECT * FROM " + name.sql() + " WHERE 1 = 0", true), indexes);
  }

  @Override
  public final List<Column> describe(String query) {
    return columns("SELECT * FROM " + Sql.enclosed(query) + " q WHERE 1 = 0", false);
  }

  /** These databases keep no zone of their own that a client could ask for. */
  @Override
  public ServerZone zone() {
    return ServerZone.UNKNOWN;
  }

  private List<Column> columns(String noRows, boolean ofTable) {
    return session.read(
        noRows,
        result -> {
          ResultSetMetaData described = result.getMetaData();
          List<Column> columns = new ArrayList<>();
          for (int i = 1; i <= described.getColumnCount(); i++) {
            boolean notNull = ofTable && described.isNullable(i) == ResultSetMetaData.columnNoNulls;
            columns.add(
                new Column(described.getColumnLabel(i), type(described, i).in(dialect), notNull));
          }
          return Collections.unmodifiableList(columns);
        });
  }

  /** The nearest PostgreSQL type that holds all of a column's values. */
  ColumnType type(ResultSetMetaData result, int column) throws SQLException {
    String name = result.getColumnTypeName(column).toLowerCase(Locale.ROOT);
    if (dialect instanceof SqliteDialect) {
      return sqliteType(name, result.getTableName(column).isEmpty());
    }
    if (name.equals("uuid") || name.equals("uniqueidentifier")) {
      return ColumnType.UUID;
    }
    return standardType(result, column, name);
  }

  private ColumnType standardType(ResultSetMetaData result, int column, String name)
      throws SQLException {
    int precision = result.getPrecision(column);
    int scale = result.getScale(column);
    switch (result.getColumnType(column)) {
      case Types.TINYINT:
      case Types.SMALLINT:
      case Types.INTEGER:
        return ColumnType.INTEGER;
      case Types.BIGINT:
        return ColumnType.BIGINT;
      case Types.NUMERIC:
      case Types.DECIMAL:
        return name.equals("decfloat") ? ColumnType.NUMERIC : ColumnType.numeric(precision, scale);
      case Types.REAL:
      case ORACLE_BINARY_FLOAT:
        return ColumnType.REAL;
      case Types.FLOAT:
      case Types.DOUBLE:
      case ORACLE_BINARY_DOUBLE:
        return ColumnType.DOUBLE;
      case Types.BIT:
      case Types.BOOLEAN:
        return ColumnType.BOOLEAN;
      case Types.DATE:
        return ColumnType.DATE;
      case Types.TIME:
        return ColumnType.time("time", 6);
      case Types.TIMESTAMP:
        return ColumnType.time("timestamp", scale);
      case Types.TIMESTAMP_WITH_TIMEZONE:
      case ORACLE_ZONED:
      case ORACLE_LOCAL_ZONED:
      case SQL_SERVER_ZONED:
        return ColumnType.time("timestamptz", scale);
      case Types.BINARY:
      case Types.VARBINARY:
      case Types.LONGVARBINARY:
      case Types.BLOB:
        return ColumnType.BYTEA;
      case Types.CHAR:
      case Types.NCHAR:
      case Types.VARCHAR:
      case Types.NVARCHAR:
        return ColumnType.varchar(precision);
      case Types.CLOB:
      case Types.NCLOB:
        return ColumnType.CLOB;
      case Types.LONGVARCHAR:
      case Types.LONGNVARCHAR:
      case Types.TIME_WITH_TIMEZONE:
      case Types.ROWID:
      case Types.NULL:
        return ColumnType.TEXT;
      default:
        return hasText(result, column, name)
            ? ColumnType.TEXT
            : ColumnType.unreadable(result.getColumnTypeName(column));
    }
  }

  /** Asked for the text of other objects, drivers give NULL, a Java name or a mere summary. */
  private boolean hasText(ResultSetMetaData result, int column, String name) throws SQLException {
    if (dialect.product().matches("PostgreSQL|Redshift")) {
      // This protocol carries every value as text.
      return true;
    }
    int type = result.getColumnType(column);
    return type != Types.ARRAY
        && type != Types.STRUCT
        && (name.matches(
                "json|xml|sql_variant|geometry|geography|(geometry|enum)\\(.*|enum|interval.*")
            || String.valueOf(result.getColumnClassName(column))
                .matches("java\\.(lang\\.String|math\\.Big.*|util\\.UUID|time\\..*)"));
  }

  /** By the words of the declared type. An expression has none, and may give anything. */
  private static ColumnType sqliteType(String declared, boolean computed) {
    if (declared.matches("datetime|timestamp.*")) {
      return ColumnType.TIMESTAMP;
    }
    if (declared.contains("int")) {
      return ColumnType.BIGINT;
    }
    if (declared.matches("real|float|double.*")) {
      return ColumnType.DOUBLE;
    }
    switch (declared) {
      case "date":
        return ColumnType.DATE;
      case "boolean":
        return ColumnType.BOOLEAN;
      case "blob":
        return ColumnType.BYTEA;
      case "decimal":
      case "numeric":
        return computed ? ColumnType.TEXT : ColumnType.NUMERIC;
      default:
        return ColumnType.TEXT;
    }
  }

  private <T> List<T> list(Listing listing, Session.RowReader<T> reader) {
    return session.call(
        () -> {
          try (ResultSet rows = listing.open(session.connection().getMetaData())) {
            return Session.all(rows, reader);
          }
        });
  }
}
