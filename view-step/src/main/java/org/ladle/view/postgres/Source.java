package org.ladle.view.postgres;

import static org.ladle.view.postgres.Site.TEXT;

import java.util.ArrayList;
import java.util.List;
import org.ladle.core.LadleException;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.view.definition.SourceTable;

/** A connected source whose capture is installed. */
final class Source {
  private static final long BULKY_LOG_BYTES = 1 << 20;

  final String name;
  final Session session;
  final Capture capture;
  private final int lockTimeoutSeconds;

  Source(String name, Session session, Capture capture, int lockTimeoutSeconds) {
    this.name = name;
    this.session = session;
    this.capture = capture;
    this.lockTimeoutSeconds = lockTimeoutSeconds;
  }

  /**
   * Starts a transaction in which logs and tables show one moment. The locks come before the
   * snapshot, as a table that is truncated after it would look empty.
   *
   * @param isNew the condition for the log rows that count as changes
   */
  Contact visit(String isNew) {
    session.begin(Session.Mode.SNAPSHOT, lockTimeoutSeconds);
    try {
      session.execute(
          "SET LOCAL row_security = off; SET LOCAL statement_timeout = 0; LOCK "
              + Sql.list(capture.tables(), table -> table.name().sql())
              + " IN ACCESS SHARE MODE");
      return session.query(Contact.query(capture, isNew), row -> new Contact(capture, row)).stream()
          .findAny()
          .orElseThrow(this::captureBroken);
    } catch (DatabaseException e) {
      throw e.is("42P01", "3F000", "42704") ? new LadleException(broken(), e) : e;
    }
  }

  /** Ends a visit. ATTACH PARTITION gets past its locks, and brings rows that no log has. */
  boolean leaveUnchanged(Contact contact) {
    boolean unchanged =
        capture.tables().stream().noneMatch(table -> table.table().isPartitioned())
            || session.holds(
                Fingerprints.contents(capture) + " = " + Sql.literal(contact.contents));
    session.rollback();
    return unchanged;
  }

  LadleException captureBroken() {
    return new LadleException(broken());
  }

  private String broken() {
    return TEXT.get("source.capture_broken", name, Sql.list(capture.tables(), t -> "" + t.name()));
  }

  /** The SQL for the needed columns of a table's rows, which it calls {@code t}. */
  static String select(SourceTable table, String leadingColumns) {
    return "SELECT "
        + leadingColumns
        + Columns.each(table.columns(), column -> Columns.read("t", column))
        + (table.table().isPartitioned() ? " FROM " : " FROM ONLY ")
        + table.name().sql()
        + " t";
  }

  /**
   * Makes all that the source has shown so far survive a crash, after which it could otherwise hand
   * out the same transaction numbers again. Gives the new counter, which is above the given one.
   */
  long harden(long knownCounter) {
    session.begin(Session.Mode.WRITE, lockTimeoutSeconds).set("synchronous_commit", "on");
    long counter =
        session.number(
            String.format(
                "UPDATE %s SET counter = greatest(counter, %s) + 1 RETURNING counter",
                capture.state(), knownCounter));
    session.commit();
    return counter;
  }

  /** Removes the log rows that the warehouse has committed for all views. */
  void prune(Snapshot applied) {
    session.begin(Session.Mode.WRITE, lockTimeoutSeconds).set("synchronous_commit", "off");
    session.execute("UPDATE " + capture.state() + " SET pruned = '" + applied + "'");
    List<String> bulky = new ArrayList<>();
    for (SourceTable table : capture.tables()) {
      String log = capture.log(table);
      if (session.holds("pg_relation_size('" + log + "') > " + BULKY_LOG_BYTES)) {
        bulky.add(log);
      } else {
        delete(log, applied);
      }
    }
    session.commit();
    for (String log : bulky) {
      if (!truncate(log, applied)) {
        session.begin(Session.Mode.WRITE, lockTimeoutSeconds);
        delete(log, applied);
        session.commit();
      }
    }
  }

  private void delete(String log, Snapshot applied) {
    session.execute("DELETE FROM " + log + " WHERE NOT " + applied.lacks());
  }

  /** Empties a log at once, if nothing in it is needed and nobody is writing to it. */
  private boolean truncate(String log, Snapshot applied) {
    String unneeded = "NOT EXISTS (SELECT FROM " + log + " WHERE " + applied.lacks() + ")";
    session.begin(Session.Mode.WRITE, lockTimeoutSeconds).set("enable_seqscan", "off");
    if (session.holds(unneeded)
        && !session.attempt(() -> session.execute("LOCK " + log + " NOWAIT"), "55P03").isPresent()
        && session.holds(unneeded)) {
      session.execute("TRUNCATE " + log);
      session.commit();
      return true;
    }
    session.rollback();
    return false;
  }
}
