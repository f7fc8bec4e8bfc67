package org.ladle.incremental;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import org.ladle.database.Session;
import org.ladle.database.Times;

/**
 * Since when the source may still commit rows. It must be asked before the snapshot is taken: a
 * transaction that commits between the two is then either counted or seen.
 */
final class OpenTransactions {
  private static final String SESSIONS =
      " FROM pg_stat_activity WHERE datname = current_database() AND backend_type NOT IN ('autovacuum worker', 'walsender')";

  /** The start of the oldest one that could be seen, or else the moment of asking. */
  final Instant since;

  /** The key of the message that says why others may be hidden, if they may. */
  final Optional<String> blindSpot;

  OpenTransactions(Session session) {
    Instant oldest = instant(session, "SELECT least(now(), min(xact_start))" + SESSIONS);
    // Asked second, so that a transaction on its way to being prepared is in one of the two.
    Instant prepared =
        instant(
            session,
            "SELECT coalesce(min(prepared), now()) FROM pg_prepared_xacts WHERE database = current_database()");
    since = prepared.isBefore(oldest) ? prepared : oldest;
    blindSpot =
        session
            .text(
                "SELECT CASE WHEN pg_is_in_recovery() THEN 'standby'"
                    + " WHEN NOT pg_has_role('pg_read_all_stats', 'USAGE') THEN 'role'"
                    + " WHEN EXISTS (SELECT"
                    + SESSIONS
                    + " AND state = 'disabled') THEN 'untracked'"
                    + " WHEN EXISTS (SELECT 1 FROM pg_prepared_xacts WHERE database = current_database()) THEN 'prepared' END")
            .map(reason -> "look_back.blind." + reason);
  }

  /** The one timestamptz that a query gives. */
  static Instant instant(Session session, String query) {
    Times time = session.text(query).flatMap(Times::parse).orElseThrow(IllegalStateException::new);
    return time.wall().toInstant(time.offset().orElse(ZoneOffset.UTC));
  }
}
