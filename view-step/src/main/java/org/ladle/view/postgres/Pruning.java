package org.ladle.view.postgres;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.ladle.database.Session;
import org.ladle.view.definition.SourceTable;

/** Removes from a source's logs what the warehouse has committed for all views. */
final class Pruning {
  private static final long BULKY_LOG_BYTES = 1 << 20;

  private final Source source;
  private final Session session;
  private final Snapshot applied;

  private Pruning(Source source, Snapshot applied) {
    this.source = source;
    this.session = source.session;
    this.applied = applied;
  }

  /** Prunes each source up to the slowest view, unless its contact shows that to be done. */
  static void ofAllSources(Site site, Ledger.Entries entries, Map<String, Contact> contacts) {
    for (Source source : site.sources()) {
      Snapshot oldest =
          site.group.views().stream()
              .map(view -> entries.position(view.name(), source.name).applied)
              .reduce((one, other) -> one.includes(other) ? other : one)
              .get();
      Contact contact = contacts.get(source.name);
      if (contact == null || !contact.pruned.equals(oldest)) {
        new Pruning(source, oldest).run();
      }
    }
  }

  private void run() {
    source.beginWriting().set("synchronous_commit", "off");
    session.execute("UPDATE " + source.capture.state() + " SET pruned = '" + applied + "'");
    List<String> bulky = new ArrayList<>();
    for (SourceTable table : source.capture.tables()) {
      String log = source.capture.log(table);
      if (session.holds("pg_relation_size('" + log + "') > " + BULKY_LOG_BYTES)) {
        bulky.add(log);
      } else {
        delete(log);
      }
    }
    session.commit();
    for (String log : bulky) {
      if (!truncate(log)) {
        source.beginWriting();
        delete(log);
        session.commit();
      }
    }
  }

  private void delete(String log) {
    session.execute("DELETE FROM " + log + " WHERE NOT " + applied.lacks());
  }

  /** Empties a log at once, if nothing in it is needed and nobody is writing to it. */
  private boolean truncate(String log) {
    String unneeded = "NOT EXISTS (SELECT FROM " + log + " WHERE " + applied.lacks() + ")";
    source.beginWriting().set("enable_seqscan", "off");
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
