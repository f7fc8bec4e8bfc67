package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/** The layout of {@code ladle_runs}, and the way to it from earlier formats. */
final class RunTable {
  /** What format 2 has added. Rows of format 1 have NULL there. */
  private static final Map<String, String> ADDED = new LinkedHashMap<>();

  static {
    ADDED.put("source_name", "text");
    ADDED.put("source_signature", "text");
    ADDED.put("all_keys", "boolean");
    ADDED.put("rows_behind", "text");
  }

  private RunTable() {}

  /** The table for loads of this one. */
  static TableName of(TableName target) {
    return target.sibling("ladle_runs");
  }

  /** Why runs could not be recorded in this schema, if they could not. */
  static Optional<String> check(Session session, TableName target) {
    if (!session.dialect().isPostgres()) {
      return Optional.empty();
    }
    TableName table = of(target);
    String rights =
        session.catalog().exists(table)
            ? Sql.all(
                Arrays.asList("'SELECT'", "'INSERT'"),
                right -> "has_table_privilege(" + table.regclass() + ", " + right + ")")
            : "has_schema_privilege(" + Sql.literal(table.schema()) + ", 'CREATE')";
    return session.holds(rights) ? Optional.empty() : Optional.of(TEXT.get("own.no_rights", table));
  }

  /** Creates the table, or brings it up to today's format. */
  static void ensure(Session session, TableName table) {
    OwnTables.ensure(session, table, columns(session));
    if (isCurrent(session, table)) {
      return;
    }
    Statements.of(session.dialect()).lock(session, table, true);
    if (isCurrent(session, table)) {
      return;
    }
    String upgrade = "ALTER TABLE " + table.sql() + " " + added("ADD COLUMN ");
    try {
      session.execute(upgrade);
    } catch (DatabaseException e) {
      throw e.is("42") ? new LadleException(TEXT.get("own.no_upgrade", table, upgrade), e) : e;
    }
  }

  /** The rows in today's format, as {@code r}, if there is a table. A dry run upgrades nothing. */
  static Optional<String> rows(Session session, TableName table) {
    if (!session.catalog().exists(table)) {
      return Optional.empty();
    }
    return Optional.of(
        isCurrent(session, table)
            ? table.sql() + " r"
            : String.format(
                "(SELECT r.*, %s, false AS all_keys FROM %s r) r",
                "NULL AS source_name, NULL AS source_signature, NULL AS rows_behind", table.sql()));
  }

  private static boolean isCurrent(Session session, TableName table) {
    return session.catalog().table(table).columnNames().containsAll(ADDED.keySet());
  }

  private static String added(String prefix) {
    return Sql.list(ADDED.entrySet(), column -> prefix + column.getKey() + " " + column.getValue());
  }

  private static String columns(Session session) {
    return "run_id "
        + Statements.of(session.dialect()).identity()
        + ", format_version integer NOT NULL, target_table NAME NOT NULL, source_id text NOT NULL, target_filter text NOT NULL,"
        + " step_name text, status text NOT NULL, finished_at MOMENT NOT NULL, "
        + Sql.list(new Counts().named().keySet(), name -> name + " bigint")
        + ", watermark_from text, watermark_to text, strategy text, seconds double precision, token text NOT NULL,"
        + " signature text NOT NULL, resume_key text, error text, "
        + added("")
        + ", PRIMARY KEY (target_table, run_id)";
  }
}
