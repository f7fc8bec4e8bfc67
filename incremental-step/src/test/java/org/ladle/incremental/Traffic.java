package org.ladle.incremental;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.ladle.database.TestPostgres;
import org.ladle.database.Waiting;

/**
 * Clients that keep a source busy and a target watched. Every transaction at the source leaves the
 * sum of {@code t.v} at zero, so any other sum in the target is a state that never existed.
 */
final class Traffic implements AutoCloseable {
  static final String TABLE =
      "(id int PRIMARY KEY, v bigint NOT NULL, ts timestamptz NOT NULL DEFAULT now())";

  private static final int MOST_ROUNDS = 200_000;
  private static final int LATE_ROUNDS = 1000;

  final AtomicLong commits = new AtomicLong();
  final AtomicLong lateCommits = new AtomicLong();
  final AtomicLong reads = new AtomicLong();
  final List<String> wrongStates = new CopyOnWriteArrayList<>();
  private final List<Future<?>> clients = new ArrayList<>();
  private volatile boolean over;

  private interface Round {
    void play(Statement statement, int number) throws SQLException;
  }

  static void fill(TestPostgres source) {
    source.execute("CREATE TABLE t " + TABLE);
    source.execute(
        "INSERT INTO t SELECT g, 0, '2024-05-01' FROM generate_series(0, %d) g"
            .formatted(LATE_ROUNDS + 10));
  }

  /** Moves amounts between a row of its own and 100 others, which come and go. */
  void writer(TestPostgres source, int number, Random random) {
    int own = LATE_ROUNDS + number;
    start(
        source,
        MOST_ROUNDS,
        (statement, round) -> {
          int id = number * 10_000 + random.nextInt(100);
          int amount = 1 + random.nextInt(1000);
          String balance = "UPDATE t SET v = v + %s, ts = now() WHERE id = " + own;
          statement.execute(
              random.nextInt(4) == 0
                  ? "WITH d AS (DELETE FROM t WHERE id = %d RETURNING v) ".formatted(id)
                      + balance.formatted("(SELECT coalesce(sum(v), 0) FROM d)")
                  : "INSERT INTO t VALUES (%d, %d) ON CONFLICT (id) DO UPDATE SET v = t.v + excluded.v, ts = now(); "
                          .formatted(id, amount)
                      + balance.formatted(-amount));
          commits.incrementAndGet();
          Waiting.pause(random.nextInt(30));
        });
  }

  /** Commits seconds after its stamps, on rows that nothing touches again and so nothing heals. */
  void lateWriter(TestPostgres source, Random random) {
    start(
        source,
        LATE_ROUNDS,
        (statement, round) -> {
          statement.execute(
              "BEGIN; UPDATE t SET v = -1, ts = now() WHERE id = %1$d; INSERT INTO t VALUES (-1 - %1$d, 1)"
                  .formatted(round));
          Waiting.pause(1000 + random.nextInt(4000));
          statement.execute("COMMIT");
          lateCommits.incrementAndGet();
        });
  }

  void reader(TestPostgres target, List<String> tables) {
    start(
        target,
        MOST_ROUNDS,
        (statement, round) -> {
          String table = tables.get(round % tables.size());
          try (ResultSet state = statement.executeQuery("SELECT sum(v), count(*) FROM " + table)) {
            state.next();
            if (state.getLong(1) != 0 || state.getLong(2) < LATE_ROUNDS) {
              wrongStates.add(
                  "%s: sum %d in %d rows".formatted(table, state.getLong(1), state.getLong(2)));
            }
          }
          reads.incrementAndGet();
          Waiting.pause(3);
        });
  }

  private void start(TestPostgres database, int rounds, Round round) {
    clients.add(
        Waiting.meanwhile(
            () -> {
              int number = 0;
              while (!over && number < rounds) {
                try (Connection connection = database.openAs("postgres");
                    Statement statement = connection.createStatement()) {
                  while (!over && number < rounds) {
                    round.play(statement, number++);
                  }
                } catch (SQLException e) {
                  if (!e.getSQLState().matches("08...|57P..")) {
                    throw e;
                  }
                  Waiting.pause(100);
                }
              }
              return null;
            }));
  }

  /** Ends the clients, and fails if one has failed for more than a lost connection. */
  @Override
  public void close() {
    over = true;
    clients.forEach(Waiting::result);
  }
}
