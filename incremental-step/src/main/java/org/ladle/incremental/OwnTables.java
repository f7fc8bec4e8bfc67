package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.ladle.core.LadleException;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.TableName;

/** The rules for the tables in which Ladle keeps its own records. */
final class OwnTables {
  /** The layout of {@code ladle_runs} and {@code ladle_tables}; each row carries it. */
  static final int FORMAT_VERSION = 2;

  private OwnTables() {}

  /** What all runs lock to take turns on a table. */
  static UUID lockId(TableName table) {
    return UUID.nameUUIDFromBytes(("ladle " + table.sql()).getBytes(StandardCharsets.UTF_8));
  }

  /** Creates one of Ladle's tables, unless it is there or another run has just made it. */
  static void ensure(Session session, TableName table, String columns) {
    Statements sql = Statements.of(session.dialect());
    if (session.catalog().exists(table)) {
      return;
    }
    if (session.dialect().isPostgres()) {
      // There, of two transactions that create a table if it does not exist, the second fails.
      sql.lock(session, table, true);
    }
    if (!session.catalog().exists(table)) {
      session.execute(sql.ownTable(table, columns));
    }
  }

  /** The failure to report where a statement on one of Ladle's tables has been refused. */
  static LadleException explain(TableName table, DatabaseException refusal) {
    return refusal.is("42501", "42000")
        ? new LadleException(TEXT.get("own.refused", table, refusal.getMessage()), refusal)
        : refusal;
  }

  static void requireFormat(TableName table, int version) {
    if (version > FORMAT_VERSION) {
      throw new LadleException(TEXT.get("own.newer_format", table, version, FORMAT_VERSION));
    }
  }
}
