package org.ladle.database.postgres;

import static java.util.stream.Collectors.toList;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.ladle.database.session.Session;

/** Which transactions a snapshot sees. Their ids wrap around, and the log has their low half. */
final class Visibility {
  /** The commits of all of them lie before this position. */
  final long end;

  /** When the server was started. */
  final String started;

  private final int oldest;
  private final int next;
  private final Set<Integer> running;

  private Visibility(ResultSet row) throws SQLException {
    List<Integer> ids =
        Stream.of(row.getString(1).split("[:,]"))
            .map(id -> (int) Long.parseLong(id))
            .collect(toList());
    oldest = ids.get(0);
    next = ids.get(1);
    running = new HashSet<>(ids.subList(2, ids.size()));
    end = row.getLong(2);
    started = row.getString(3);
  }

  static Visibility of(Session snapshot) {
    return snapshot
        .query(
            "SELECT txid_current_snapshot()::text, pg_current_wal_insert_lsn() - '0/0', (extract(epoch FROM pg_postmaster_start_time()) * 1000)::int8",
            Visibility::new)
        .get(0);
  }

  boolean sees(int transaction) {
    return transaction - next < 0 && !running.contains(transaction);
  }

  /** Where its unfinished transactions begin, and then the open ones before that. */
  List<String> unseen() {
    return Stream.concat(Stream.of(next), running.stream())
        .map(Integer::toUnsignedString)
        .collect(toList());
  }

  /** Whether a transaction that began before this one is still open. */
  boolean hasOlderThan(int transaction) {
    return transaction - oldest > 0 && transaction - next < 0;
  }
}
