package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.ladle.core.LadleException;
import org.ladle.database.Catalog;
import org.ladle.database.Session;
import org.ladle.database.TableName;

/** Locks, and the rules for the tables in which Ladle keeps its own records. */
final class OwnTables {
  /** The layout of {@code ladle_runs} and {@code ladle_tables}; each row carries it. */
  static final int FORMAT_VERSION = 1;

  private OwnTables() {}

  /**
   * Waits for other runs that use the table, until the transaction ends. The lock is advisory, so
   * it needs no right, works before the table exists, and leaves readers and vacuum alone.
   */
  static void lock(Session session, TableName table, boolean exclusive) {
    session.execute(
        String.format(
            "SELECT pg_advisory_xact_lock%s(%s)",
            exclusive ? "" : "_shared",
            UUID.nameUUIDFromBytes(("ladle " + table.sql()).getBytes(StandardCharsets.UTF_8))
                .getMostSignificantBits()));
  }

  /** Creates one of Ladle's tables, unless it is there or another run has just made it. */
  static void ensure(Session session, TableName table, String ddl) {
    Catalog catalog = new Catalog(session);
    if (!catalog.exists(table)) {
      lock(session, table, true);
      if (!catalog.exists(table)) {
        session.execute(ddl);
      }
    }
  }

  static void requireFormat(TableName table, int version) {
    if (version > FORMAT_VERSION) {
      throw new LadleException(TEXT.get("own.newer_format", table, version, FORMAT_VERSION));
    }
  }
}
