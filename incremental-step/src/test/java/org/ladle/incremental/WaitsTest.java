package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import java.io.File;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.After;
import org.junit.Test;
import org.ladle.core.StoppedException;
import org.ladle.database.TestPostgres;
import org.ladle.database.Waiting;
import org.ladle.database.Wire.Fate;
import org.ladle.incremental.Site.Request;

/** Deadlocks, and a Stop while the step waits. Each wait here would last an hour. */
public class WaitsTest {
  private static final String PATIENT = "lock_timeout_seconds=3600";
  private static final String SLEEPING = "wait_event = 'PgSleep'";
  private static final String LOCKED_OUT = "wait_event_type = 'Lock'";

  private final Site site = new Site();

  @After
  public void close() {
    site.close();
  }

  @Test
  public void deadlockVictimTriesAgain() throws SQLException {
    site.prepare(Way.TABLE);
    // The load stops at its last row, with the others locked, until the gate opens.
    onUpdate(
        "IF nextval('updates') = 60 THEN PERFORM pg_advisory_xact_lock(1); PERFORM pg_advisory_xact_lock(2); END IF");
    site.target.execute("CREATE SEQUENCE updates; SELECT pg_advisory_lock(1)");
    try (Connection other = site.target.openAs("postgres")) {
      Statement statement = other.createStatement();
      statement.execute("BEGIN; SET deadlock_timeout = '1h'; SELECT pg_advisory_xact_lock(2)");
      Way.Run run = site.run(Way.TABLE);
      Future<Optional<Throwable>> load = Waiting.meanwhile(run::finish);
      awaitSessions(site.target, LOCKED_OUT, 1);
      Future<Boolean> rival =
          Waiting.meanwhile(() -> statement.execute("SELECT FROM t FOR UPDATE; COMMIT"));
      awaitSessions(site.target, LOCKED_OUT, 2);
      site.target.execute("SELECT pg_advisory_unlock(1)");

      Waiting.result(rival);
      assertThat(Waiting.result(load)).isEmpty();
      assertThat(run.loader.warnings).anyMatch(line -> line.contains("deadlock detected"));
    }
    assertThat(site.isLoaded()).isTrue();
    site.assertNothingIsLeft();
  }

  @Test
  public void stopEndsALongSourceQuery() {
    for (Way way : List.of(Way.TABLE, Way.INPUT)) {
      site.prepare(way);
      Way.Run run =
          site.run(way, "source_filter=(SELECT true FROM pg_sleep(3600))", "target_filter=true");
      stop(run, () -> awaitSessions(site.source, SLEEPING, 1));
      site.assertRecovers(way);
    }
  }

  @Test
  public void stopEndsALongMerge() {
    site.prepare(Way.STREAM);
    onUpdate("PERFORM pg_sleep(3600)");
    stop(site.run(Way.STREAM), () -> awaitSessions(site.target, SLEEPING, 1));
    site.assertNothingIsLeft();
    assertThat(site.target.value("SELECT status FROM ladle_runs ORDER BY run_id DESC"))
        .isEqualTo("stopped");
  }

  @Test
  public void stopEndsAWaitForALockOnEitherSide() throws SQLException {
    site.prepare(Way.TABLE);
    for (TestPostgres side : List.of(site.source, site.target)) {
      try (Connection other = side.openAs("postgres")) {
        other
            .createStatement()
            .execute(
                "BEGIN; LOCK t IN "
                    + (side == site.source ? "ACCESS EXCLUSIVE" : "SHARE")
                    + " MODE");
        stop(site.run(Way.TABLE, PATIENT), () -> awaitSessions(side, LOCKED_OUT, 1));
        site.assertNothingIsLeft();
      }
    }
    site.assertRecovers(Way.TABLE);
  }

  @Test
  public void stopEndsAWaitForATargetThatHasGoneSilentInTheMerge() {
    stopInSilence(request -> request.text().startsWith("SET CONSTRAINTS"));
  }

  @Test
  public void stopEndsAWaitForATargetThatHasGoneSilentAtTheCommit() {
    stopInSilence(Site.loadsCommit());
  }

  private void stopInSilence(Predicate<Request> from) {
    site.prepare(Way.TABLE);
    AtomicBoolean silent = new AtomicBoolean();
    site.judge(
        request -> {
          silent.compareAndSet(false, from.test(request));
          return silent.get() ? Fate.SILENCE : Fate.PASS;
        });
    Way.Run run = site.run(Way.TABLE, PATIENT);
    Future<Optional<Throwable>> load = Waiting.meanwhile(run::finish);
    Waiting.until("the target is silent", silent::get);
    assertThat(stopped(run, load)).isPresent();
    assertThat(site.isAsBefore()).isTrue();
  }

  @Test
  public void mergeWhoseClientIsGoneDoesNotKeepItsLocks() {
    assumeTrue(
        "PostgreSQL notices this from version 14 on, and not on Windows",
        File.separatorChar == '/' && site.target.isAtLeast(14));
    site.prepare(Way.TABLE);
    onUpdate("PERFORM pg_sleep(3600)");
    Future<Optional<Throwable>> load = Waiting.meanwhile(site.run(Way.TABLE)::finish);
    awaitSessions(site.target, SLEEPING, 1);

    site.unplug();

    assertThat(Waiting.result(load)).isPresent();
    site.assertNothingIsLeft();
    assertThat(site.isAsBefore()).isTrue();
  }

  private void onUpdate(String action) {
    site.target.execute(
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            + action
            + "; RETURN NEW; END $$;"
            + " CREATE TRIGGER f BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION f()");
  }

  private void stop(Way.Run run, Runnable awaitWait) {
    Future<Optional<Throwable>> load = Waiting.meanwhile(run::finish);
    awaitWait.run();
    assertThat(stopped(run, load)).containsInstanceOf(StoppedException.class);
    assertThat(site.isAsBefore()).isTrue();
  }

  private static Optional<Throwable> stopped(Way.Run run, Future<Optional<Throwable>> load) {
    run.stop();
    return Waiting.get(() -> load.get(40, TimeUnit.SECONDS));
  }

  private static void awaitSessions(TestPostgres database, String condition, int count) {
    String sessions =
        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND " + condition;
    Waiting.until(condition, () -> database.rows(sessions).size() == count);
  }
}
