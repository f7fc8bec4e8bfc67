package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import java.io.File;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.After;
import org.junit.Test;
import org.ladle.core.LadleException;
import org.ladle.core.step.Connector;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestPooler;
import org.ladle.database.TestPostgres;
import org.ladle.database.TestServer;
import org.ladle.database.Waiting;

/** Loads as they are set up in production: with few rights, from a standby, behind a pooler. */
public class DeploymentTest {
  private final Site site = new Site();

  @After
  public void close() {
    site.close();
  }

  @Test
  public void roleThatMayOnlyReadTheSourceAndWriteTheRowsLoadsInEveryWay() {
    site.source.execute("CREATE ROLE modest LOGIN");
    for (Way way : Way.values()) {
      site.prepare(way);
      if (way.isFirstLoad()) {
        // The role cannot create ladle_runs; the owner's run does.
        site.run(way).succeed();
        site.target.execute("DELETE FROM t");
      }
      site.source.execute("GRANT USAGE ON SCHEMA public TO modest; GRANT SELECT ON t TO modest");
      site.target.execute(
          "GRANT USAGE ON SCHEMA public TO modest;"
              + " GRANT SELECT, INSERT, UPDATE, DELETE ON t TO modest; GRANT SELECT, INSERT ON ladle_runs TO modest");
      Way.Run run = way.run(site.source, as("modest"));
      run.succeed();
      assertThat(site.isLoaded()).as("%s", way).isTrue();
      if (way == Way.TABLE) {
        assertThat(run.loader.log).anyMatch(line -> line.contains("pg_read_all_stats"));
      }
    }
  }

  @Test
  public void missingRightFailsTheRunWithWhatIsMissing() {
    site.prepare(Way.TABLE);
    site.source.execute("CREATE ROLE lacking LOGIN; GRANT USAGE ON SCHEMA public TO lacking");
    site.target.execute("GRANT USAGE ON SCHEMA public TO lacking");
    String temporary = "TEMPORARY ON DATABASE " + site.target.database();
    site.target.execute("REVOKE " + temporary + " FROM PUBLIC");
    record Right(TestPostgres side, String sql, String named) {}
    List<Right> rights =
        List.of(
            new Right(site.source, "SELECT ON t", "\"src\""),
            new Right(site.target, "SELECT, UPDATE, DELETE, INSERT ON t", "\"dwh\""),
            new Right(site.target, "SELECT, INSERT ON ladle_runs", "ladle_runs"),
            new Right(site.target, temporary, "temporary"));
    rights.forEach(right -> right.side.execute("GRANT " + right.sql + " TO lacking"));
    for (Right right : rights) {
      right.side.execute("REVOKE " + right.sql + " FROM lacking");
      assertThat(Way.TABLE.run(site.source, as("lacking")).finish().orElseThrow())
          .isInstanceOf(LadleException.class)
          .hasMessageContaining(right.named);
      assertThat(site.isAsBefore()).isTrue();
      right.side.execute("GRANT " + right.sql + " TO lacking");
    }
  }

  private List<Connector> as(String role) {
    return Stream.of(site.source, site.target).map(side -> side.via(side.port(), role)).toList();
  }

  @Test
  public void standbyAsSourceLosesNoRowThatCommitsLateOnThePrimary() throws SQLException {
    assumeTrue("Copying a server's folder needs a Unix", File.separatorChar == '/');
    try (TestServer primary = new TestServer();
        TestPostgres source = new TestPostgres("src", primary);
        TestServer standby = primary.standby()) {
      source.reconnect();
      source.execute("CREATE TABLE t " + Traffic.TABLE + "; INSERT INTO t VALUES (1, 0), (2, 0)");
      site.target.execute("CREATE TABLE t " + Traffic.TABLE);
      Connector replica = source.via(standby.port(), "postgres");
      Function<Way, MemoryHost> load =
          way -> {
            awaitReplay(source);
            Way.Run run = way.run(source, List.of(replica, site.target));
            run.succeed();
            assertThat(site.isLoadedFrom(source)).as("%s", way).isTrue();
            return run.loader;
          };
      for (Way way : List.of(Way.TABLE, Way.INPUT)) {
        load.apply(way);
        try (Connection late = source.open()) {
          late.createStatement()
              .execute("BEGIN; UPDATE t SET v = v + 1, ts = now() - interval '5 min' WHERE id = 1");
          source.execute("UPDATE t SET v = v + 1, ts = now() WHERE id = 2");
          assertThat(load.apply(way).log).anyMatch(line -> line.contains("standby"));
          late.createStatement().execute("COMMIT");
        }
        assertThat(load.apply(way).column("updated")).containsExactly(1L);
      }
      load.apply(Way.COMPARE);
    }
  }

  private static void awaitReplay(TestPostgres primary) {
    String replayed =
        "SELECT FROM pg_stat_replication WHERE replay_lsn >= '%s'"
            .formatted(primary.value("SELECT pg_current_wal_lsn()"));
    Waiting.until("the standby has caught up", () -> !primary.rows(replayed).isEmpty());
  }

  @Test
  public void everyWayLoadsThroughPgBouncerAndLeavesItsConnectionsClean() throws Exception {
    if (TestPooler.program().isEmpty()) {
      System.out.println("pgbouncer is not installed: skipped the loads through it.");
    }
    assumeTrue(TestPooler.program().isPresent());
    try (TestPooler pooler = new TestPooler(site.target.port())) {
      List<Connector> pooled =
          Stream.of(site.source, site.target)
              .map(side -> side.via(pooler.port(), "postgres"))
              .toList();
      Set<String> clean = poolState(pooled);
      for (Way way : Way.values()) {
        site.prepare(way);
        way.run(site.source, pooled).succeed();
        assertThat(site.isLoaded()).as("%s", way).isTrue();
        assertThat(poolState(pooled)).as("%s", way).isEqualTo(clean);
      }
    }
  }

  /** What the next clients would find on three of each pool's connections. */
  private static Set<String> poolState(List<Connector> pools) throws SQLException {
    Set<String> state = new TreeSet<>();
    for (Connector pool : pools) {
      try (Connection a = pool.open();
          Connection b = pool.open();
          Connection c = pool.open()) {
        for (Connection client : List.of(a, b, c)) {
          Statement statement = client.createStatement();
          statement.execute("BEGIN");
          ResultSet found =
              statement.executeQuery(
                  """
                  SELECT name || '=' || setting FROM pg_settings
                    WHERE source = 'session' AND setting <> reset_val AND name <> 'application_name'
                  UNION ALL SELECT statement FROM pg_prepared_statements
                  UNION ALL SELECT relname FROM pg_class WHERE relpersistence = 't'
                  UNION ALL SELECT mode FROM pg_locks WHERE locktype = 'advisory'
                  """);
          while (found.next()) {
            state.add(found.getString(1));
          }
        }
        for (Connection client : List.of(a, b, c)) {
          client.createStatement().execute("ROLLBACK");
        }
      }
    }
    return state;
  }
}
