package org.ladle.view.postgres.capture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.ladle.core.Names;
import org.ladle.database.schema.Column;
import org.ladle.database.sql.Sql;
import org.ladle.view.definition.SourceTable;
import org.ladle.view.postgres.Columns;
import org.ladle.view.postgres.Signatures;

/** The SQL of what one group keeps in one source: a schema, and a log and triggers per table. */
public final class Capture {
  private final String schema;
  private final List<SourceTable> tables;
  private final String signature;

  /**
   * The schema's name needs no quotes.
   *
   * @param installed the signature that the ledger has for it, if any
   */
  public Capture(String schema, List<SourceTable> tables, Optional<String> installed) {
    this.schema = schema;
    this.tables = tables;
    this.signature =
        installed.filter(Signatures::hasTypedLogs).orElse(Signatures.ofCapture(tables));
  }

  public String schema() {
    return schema;
  }

  public List<SourceTable> tables() {
    return tables;
  }

  /** The table whose one row holds the counter, and the snapshot up to which logs are pruned. */
  public String state() {
    return schema + ".state";
  }

  /** A row there has {@code n} 1 for an insert, -1 for a delete and 0 for a TRUNCATE. */
  public String log(SourceTable table) {
    return object("log", table);
  }

  private String object(String kind, SourceTable table) {
    return schema + "." + kind + "_" + (tables.indexOf(table) + 1);
  }

  /** The statements that create it, in transactions that each lock at most one of the tables. */
  public List<List<String>> create() {
    List<List<String>> transactions = new ArrayList<>();
    transactions.add(
        Arrays.asList(
            "CREATE SCHEMA " + schema,
            "CREATE SEQUENCE " + schema + ".seq CACHE 1",
            "CREATE TABLE " + state() + " (counter bigint NOT NULL, pruned pg_snapshot NOT NULL)",
            "ALTER TABLE " + state() + " REPLICA IDENTITY FULL",
            "INSERT INTO " + state() + " VALUES (0, pg_current_snapshot())"));
    for (SourceTable table : tables) {
      List<String> statements = new ArrayList<>(createLog(table));
      statements.add(triggerFunction(table));
      statements.addAll(triggers(table));
      transactions.add(statements);
    }
    return transactions;
  }

  /** A log holds each value as text, so that its column's type is free to change. */
  private List<String> createLog(SourceTable table) {
    return Arrays.asList(
        String.format(
            "CREATE TABLE %s (xid xid8 NOT NULL DEFAULT pg_current_xact_id(), seq bigint NOT NULL, n smallint NOT NULL%s)",
            log(table), Columns.each(table.columns(), c -> Columns.slot(table, c) + " text")),
        "ALTER TABLE " + log(table) + " REPLICA IDENTITY FULL",
        "CREATE INDEX ON " + log(table) + " (xid)");
  }

  private String triggerFunction(SourceTable table) {
    String spare = Names.absentFrom(Sql.list(table.columns(), Column::name), "ladle_table");
    // The object id makes a session plan the statement anew when the table is altered.
    String row = "(SELECT %s.*, '" + table.oid() + "'::regclass AS " + spare + ") t";
    String body =
        String.join(
            "\n",
            // The table may have, or get, a column named like a variable.
            "#variable_conflict use_column",
            "DECLARE s bigint := nextval('" + schema + ".seq');",
            "BEGIN",
            "  IF TG_OP = 'TRUNCATE' THEN",
            "    INSERT INTO " + log(table) + " (seq, n) VALUES (s, 0);",
            "  ELSIF TG_LEVEL = 'ROW' THEN",
            "    IF TG_OP <> 'INSERT' THEN " + insert(table, -1, String.format(row, "OLD")),
            "    IF TG_OP <> 'DELETE' THEN " + insert(table, 1, String.format(row, "NEW")),
            "  ELSE",
            "    IF TG_OP <> 'INSERT' THEN " + insert(table, -1, "old_rows"),
            "    IF TG_OP <> 'DELETE' THEN " + insert(table, 1, "new_rows"),
            "  END IF;",
            "  RETURN NULL;",
            "END");
    String quote = "$$";
    while (body.contains(quote)) {
      quote = "$_" + quote.substring(1);
    }
    return String.join(
        "\n",
        "CREATE FUNCTION " + object("capture", table) + "() RETURNS trigger LANGUAGE plpgsql",
        "SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET DateStyle = ISO",
        "SET IntervalStyle = postgres SET extra_float_digits = 3 SET lc_monetary = 'C' AS " + quote,
        body + " " + quote);
  }

  /**
   * A column that has been renamed or dropped is found among the NULLs around the rows, so that the
   * application's write goes through. The catalog then tells that the log is not to be used.
   */
  private String insert(SourceTable table, int sign, String rows) {
    return String.format(
        "INSERT INTO %s (seq, n%s) SELECT s, %s, * FROM (SELECT r.* FROM (SELECT %s) missing, LATERAL (SELECT %s FROM %s) r) r; END IF;",
        log(table),
        Columns.slots(table),
        sign,
        Sql.list(table.columns(), column -> "NULL AS " + column.sql()),
        Sql.list(
            table.columns(),
            c ->
                String.format(
                    "CASE WHEN %s IS NOT NULL THEN concat(%1$s) END AS %s",
                    c.sql(), Columns.slot(table, c))),
        rows);
  }

  /**
   * Statement triggers are the cheap ones, but neither a write that names another table of a
   * hierarchy nor logical replication fires them. Row triggers stand in there.
   */
  private List<String> triggers(SourceTable table) {
    List<String> statements = new ArrayList<>();
    statements.add(trigger(table, "truncate", "TRUNCATE", "FOR EACH STATEMENT"));
    statements.add(enable(table, "truncate", "ALWAYS"));
    statements.add(trigger(table, "row", "INSERT OR UPDATE OR DELETE", "FOR EACH ROW"));
    statements.add(enable(table, "row", table.isInHierarchy() ? "ALWAYS" : "REPLICA"));
    if (!table.isInHierarchy()) {
      String old = " OLD TABLE AS old_rows";
      String added = " NEW TABLE AS new_rows";
      String each = " FOR EACH STATEMENT";
      statements.add(trigger(table, "insert", "INSERT", "REFERENCING" + added + each));
      statements.add(trigger(table, "update", "UPDATE", "REFERENCING" + old + added + each));
      statements.add(trigger(table, "delete", "DELETE", "REFERENCING" + old + each));
    }
    return statements;
  }

  /**
   * The condition is always true. It makes the trigger depend on all that its function uses, so
   * that a DROP … CASCADE of a log leaves no trigger to fail the application's writes.
   */
  private String trigger(SourceTable table, String name, String events, String level) {
    return String.format(
        "CREATE TRIGGER %s AFTER %s ON %s %s"
            + " WHEN (true OR '%s'::regclass = '%s.seq'::regclass)"
            + " EXECUTE FUNCTION %s()",
        triggerName(table, name),
        events,
        table.name().sql(),
        level,
        log(table),
        schema,
        object("capture", table));
  }

  private String enable(SourceTable table, String name, String when) {
    return String.format(
        "ALTER TABLE %s ENABLE %s TRIGGER %s", table.name().sql(), when, triggerName(table, name));
  }

  /** It holds the table's number, as a partition gets its parent's triggers beside its own. */
  String triggerName(SourceTable table, String kind) {
    return schema + "_" + (tables.indexOf(table) + 1) + "_" + kind;
  }

  public String signature() {
    return signature;
  }

  boolean hasTypedLogs() {
    return Signatures.hasTypedLogs(signature);
  }
}
