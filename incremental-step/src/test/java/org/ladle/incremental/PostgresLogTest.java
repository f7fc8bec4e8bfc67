package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.Test;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestPostgres;
import org.ladle.database.TestServer;
import org.ladle.database.Waiting;

/** Logical decoding, and the traps that PostgreSQL's and Debezium's manuals name. */
public class PostgresLogTest extends LogContract {
  private static final String SLOT = "SELECT confirmed_flush_lsn FROM pg_replication_slots";
  private static final String GUARD =
      "SELECT evtname FROM pg_event_trigger UNION ALL SELECT nspname FROM pg_namespace WHERE nspname LIKE 'ladle%'";
  private static final String CREATED =
      "SELECT slot_name FROM pg_replication_slots UNION ALL SELECT pubname FROM pg_publication";

  @Override
  String numbers(int count) {
    return "generate_series(1, " + count + ") n";
  }

  @Override
  String caseBlindText() {
    src.execute("CREATE EXTENSION citext");
    return "citext";
  }

  @Test
  public void dryRunsPreviewsAndTheSqlButtonCreateAndAdvanceNothing() {
    MemoryHost preview = host();
    preview.preview = true;
    preview.run();
    host("dry_run=Y").run();
    assertThat(new LoaderAdvisor().sql(host()).orElseThrow().text())
        .contains(
            "\n-- CREATE PUBLICATION ladle_", "\n-- SELECT pg_create_logical_replication_slot");
    assertThat(SRC.rows(CREATED + " UNION ALL " + GUARD)).isEmpty();
    host().run();
    src.execute("DELETE FROM t WHERE id = 1");
    String before = SRC.value(SLOT);
    preview.run();
    host("dry_run=Y", "remove_capture=Y").run();
    assertThat(SRC.value(SLOT)).isEqualTo(before);
    assertThat(follow()).isEqualTo("read=0 deleted=1");
  }

  @Test
  public void idleRunAdvancesTheSlotAndRemovalLeavesNothing() {
    host().run();
    DWH.execute("CREATE TABLE elsewhere AS SELECT generate_series(1, 1000)");
    String written = SRC.value("SELECT pg_current_wal_insert_lsn()");
    assertThat(said(host().run())).contains("bytes of WAL", "max_slot_wal_keep_size");
    assertThat(SRC.rows(SLOT + " WHERE confirmed_flush_lsn >= '" + written + "'")).hasSize(1);
    assertThat(said(host("detect=compare").run())).contains("goes on holding WAL");
    src.execute("DELETE FROM t WHERE id = 1");
    assertThat(SRC.rows(GUARD)).hasSize(2);
    host("remove_capture=Y").run();
    assertThat(SRC.rows(CREATED + " UNION ALL " + GUARD)).isEmpty();
    assertEqual();
    assertThat(said(host("detect=compare").run())).doesNotContain("WAL");
  }

  @Test
  public void keyThatOnlyChangesItsScaleIsFollowed() {
    src.execute("ALTER TABLE t ALTER id TYPE numeric");
    host().run();
    src.execute("UPDATE t SET id = 1.000 WHERE id = 1");
    assertThat(follow()).isEqualTo("read=1 updated=1");
    assertEqual();
  }

  @Test
  public void slotGivesUpABacklogInTheRunThatLoadsIt() {
    host().run();
    src.execute("CHECKPOINT");
    DWH.execute(
        "CREATE TABLE elsewhere AS SELECT repeat('x', 1000) FROM generate_series(1, 20000)");
    String written = SRC.value("SELECT pg_current_wal_insert_lsn()");
    src.execute("CHECKPOINT");
    host().run();
    assertThat(SRC.rows(SLOT + " WHERE restart_lsn >= '" + written + "'")).hasSize(1);
  }

  @Test
  public void mirrorWithOtherPatternsTakesOverAndRemovesItsSlot() {
    mirror("").run();
    String patterns = "<tables><table><name>t*</name></table></tables>";
    mirror(patterns).run();
    assertThat(SRC.rows(CREATED)).hasSize(2);
    mirror(patterns + "<remove_capture>Y</remove_capture>").run();
    assertThat(SRC.rows(CREATED)).isEmpty();
  }

  @Test
  public void tablesWithoutAnIdentityAreNeverPublished() {
    src.execute(
        "CREATE TABLE bare (id int); CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE); CREATE UNLOGGED TABLE quick (id int PRIMARY KEY); "
            + "CREATE TABLE nothing (id int PRIMARY KEY); ALTER TABLE nothing REPLICA IDENTITY NOTHING; CREATE TABLE uniq (id int NOT NULL UNIQUE); "
            + "CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE heir () INHERITS (parent)");
    List<String> tables = List.of("bare", "deferred", "quick", "nothing", "uniq", "heir");
    mirror("").run();
    tables.forEach(
        table ->
            src.execute(
                "INSERT INTO %1$s VALUES (1), (2); UPDATE %1$s SET id = id + 5; DELETE FROM %1$s WHERE id = 6"
                    .formatted(table)));
    assertThat(said(mirror("").run())).contains("replica identity");
    assertThat(SRC.rows("SELECT tablename FROM pg_publication_tables")).containsExactly("t");
    assertThat(
            DWH.rows(
                "TABLE bare UNION ALL TABLE deferred UNION ALL TABLE quick UNION ALL TABLE nothing UNION ALL TABLE uniq"))
        .hasSize(5)
        .containsOnly("7");
    src.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
    mirror("").run();
    src.execute("UPDATE t SET v = 'x'");
    assertThat(SRC.rows(CREATED)).isEmpty();
  }

  @Test
  public void keyOutsideTheIdentityIsComparedUnlessThatIsFull() {
    host(keys("v")).run();
    src.execute("UPDATE t SET v = 'x' WHERE id = 1");
    assertThat(said(host(keys("v")).run())).contains("whose key the log does not tell");
    assertEqual();
    src.execute("ALTER TABLE t REPLICA IDENTITY FULL");
    host(keys("v")).run();
    src.execute("UPDATE t SET v = 'y' WHERE id = 1");
    assertThat(follow(keys("v"))).isEqualTo("read=1 inserted=1 deleted=1");
  }

  @Test
  public void keyThatIsToastedIsTakenFromTheOldRow() {
    src.execute(
        "DROP TABLE t; CREATE TABLE t (id text PRIMARY KEY, v text); ALTER TABLE t ALTER id SET STORAGE EXTERNAL; INSERT INTO t VALUES (repeat('k', 2500), 'a')");
    host().run();
    src.execute("UPDATE t SET v = 'x'");
    // Early releases of 12 to 14 do not log it, and the table is compared.
    boolean isLogged = SRC.isAtLeast(15);
    assertThat(isLogged ? follow() : summary(host().run()).counts()).endsWith("updated=1");
  }

  @Test
  public void keysOfEachTypeAreReadAsTheyAre() {
    src.execute(
        "CREATE TYPE \"Mood\" AS ENUM ('sad'); CREATE DOMAIN code AS varchar(5); CREATE TABLE k (\"A b\" \"Mood\", c code, d char(4), e uuid, f bytea, g timestamptz, h bool,"
            + " i int[], j inet, k interval, l real, m numeric, n timestamp(3), v int, PRIMARY KEY (\"A b\", c, d, e, f, g, h, i, j, k, l, m, n)); "
            + "INSERT INTO k VALUES ('sad', 'c', 'd', md5('')::uuid, '\\x005c', '2024-10-27 00:30+00', true, '{1,2}', '10.0.0.1/8', '1 mon', 0.1, 1.50, 'infinity', 0); "
            + "INSERT INTO k SELECT \"A b\", c, d, e, f, g, false, i, j, k, l, m, n, 5 FROM k");
    String[] settings = {"source_table=k", "table=k", "source_time_zone=Europe/Berlin"};
    host(settings).run();
    src.execute("UPDATE k SET v = 1 WHERE h");
    assertThat(follow(settings)).isEqualTo("read=1 updated=1");
    src.execute("DELETE FROM k WHERE h");
    assertThat(follow(settings)).isEqualTo("read=0 deleted=1");
  }

  @Test
  public void partitionsMayMoveRowsComeAndGo() {
    src.execute(
        "DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10); "
            + "CREATE TABLE high (v text, id int NOT NULL); ALTER TABLE t ATTACH PARTITION high FOR VALUES FROM (10) TO (100); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    host().run();
    src.execute("UPDATE t SET id = 11 WHERE id = 1");
    assertThat(follow()).isEqualTo("read=1 inserted=1 deleted=1");
    src.execute(
        "CREATE TABLE more (id int PRIMARY KEY, v text); INSERT INTO more VALUES (100, 'attached'); ALTER TABLE t ATTACH PARTITION more FOR VALUES FROM (100) TO (200)");
    assertHeals("partitions");
    src.execute("ALTER TABLE t DETACH PARTITION low");
    assertHeals("partitions");
  }

  @Test
  public void valuesThatChangeWithoutAWriteHeal() {
    src.execute("CREATE TYPE mood AS ENUM ('sad'); ALTER TABLE t ADD m mood DEFAULT 'sad'");
    host().run();
    src.execute("ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'");
    assertHeals("altered");
    src.execute("ALTER TABLE t ALTER v TYPE text USING upper(v)");
    assertHeals("rewritten");
  }

  @Test
  public void lostSlotAndTamperedPublicationHeal() {
    host().run();
    String name = SRC.value(CREATED);
    Map<String, String> harms = new LinkedHashMap<>();
    harms.put("SELECT pg_drop_replication_slot('%s'); %s", "slot is new");
    harms.put(
        "%2$s; SELECT txid_current(); CHECKPOINT; SELECT pg_replication_slot_advance('%1$s', pg_current_wal_flush_lsn())",
        "has passed");
    harms.put("DROP PUBLICATION %s; %s", "slot is new");
    harms.put(
        "ALTER PUBLICATION %s DROP TABLE t; %s; ALTER PUBLICATION %1$s ADD TABLE t", "altered");
    harms.put("ALTER PUBLICATION %s SET (publish = 'insert'); %s", "altered");
    harms.forEach(
        (harm, reason) -> {
          src.execute(harm.formatted(name, "UPDATE t SET v = v || '+'"));
          assertHeals(reason);
        });
    src.execute(
        "DROP PUBLICATION %1$s; UPDATE t SET v = 'x'; CREATE PUBLICATION %1$s FOR TABLE t"
            .formatted(name));
    assertThat(said(host().run())).contains(COMPARED);
    assertEqual();
    host().run();
    assertThat(follow()).isEqualTo("read=0");
  }

  @Test
  public void transactionFromBeforeATableWasPublishedIsNotLost() throws SQLException {
    src.execute(
        "CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1); ALTER TABLE u REPLICA IDENTITY NOTHING");
    mirror("").run();
    src.execute("ALTER TABLE u REPLICA IDENTITY DEFAULT");
    try (Connection open = begin("INSERT INTO u VALUES (2)")) {
      src.execute("ALTER PUBLICATION " + SRC.value(CREATED) + " ADD TABLE u");
      assertThat(said(mirror("").run())).contains("still open");
      open.commit();
    }
    mirror("").run();
    assertEqual("SELECT * FROM u ORDER BY id");
  }

  @Test
  public void preparedTransactionArrivesWithItsCommit() throws SQLException {
    host().run();
    begin("DELETE FROM t WHERE id = 1", "PREPARE TRANSACTION 'p'").close();
    assertThat(follow()).isEqualTo("read=0");
    src.execute("COMMIT PREPARED 'p'");
    assertThat(follow()).isEqualTo("read=0 deleted=1");
  }

  @Test
  public void roleIsToldWhatToAskForAndNeedsToOwnNothing() {
    src.execute(
        "DROP ROLE IF EXISTS follower; CREATE ROLE follower LOGIN; GRANT USAGE ON SCHEMA public TO follower; GRANT SELECT ON t TO follower");
    Db owner = src;
    src = new Db("src", () -> SRC.openAs("follower"));
    assertThatThrownBy(() -> host().run()).hasMessageContaining("ALTER ROLE follower REPLICATION");
    owner.execute("ALTER ROLE follower REPLICATION");
    assertThatThrownBy(() -> host().run()).hasMessageContainingAll("owner", "CREATE PUBLICATION");
    new LoaderAdvisor()
        .sql(host())
        .orElseThrow()
        .text()
        .lines()
        .filter(line -> line.matches("-- .*;"))
        .forEach(line -> SRC.execute(line.substring(3)));
    host().run();
    owner.execute("DELETE FROM t WHERE id = 1");
    assertThat(follow()).isEqualTo("read=0 deleted=1");
    assertThat(said(host().run())).doesNotContain("superuser");
    owner.execute("DROP SCHEMA " + SRC.value(GUARD) + " CASCADE");
    assertThat(host().run().warnings).anyMatch(line -> line.contains("have a superuser run"));
  }

  @Test
  public void logIsReadWithoutCopyToo() {
    src = ForeignDriver.to(SRC, "");
    host().run();
    src.execute("UPDATE t SET id = 7 WHERE id = 1");
    assertThat(follow()).isEqualTo("read=1 inserted=1 deleted=1");
  }

  @Test
  public void whatHasNoLogIsRefused() {
    assertThatThrownBy(
            () -> host("source_kind=query", "source_table=", "source_query=TABLE t").run())
        .hasMessageContaining("the source is a query");
    DWH.execute("CREATE TABLE t (id int PRIMARY KEY, v text)");
    assertThatThrownBy(() -> input(BY_LOG).run()).hasMessageContaining("Only a loader can keep");
    assertThatThrownBy(() -> streamLoader("detect=log").feed(T_LAYOUT).run())
        .hasMessageContaining("A stream has no log");
    src = Db.at("src", "jdbc:h2:mem:log;INIT=CREATE TABLE IF NOT EXISTS t (id int PRIMARY KEY)");
    assertThatThrownBy(() -> host().run()).hasMessageContaining("the source is H2");
    try (TestServer server = TestServer.with("wal_level", "replica")) {
      src = new Db("src", new TestPostgres("src", server).execute(T)::open);
      assertThatThrownBy(() -> host("table=u").run())
          .hasMessageContaining("ALTER SYSTEM SET wal_level = logical");
    }
  }

  @Test
  public void commitThatWaitsForAStandbyALostWalAndAFailoverLoseNothing() {
    try (TestServer server = new TestServer()) {
      src = new Db("src", new TestPostgres("src", server)::open);
      src.execute(
          "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
      host().run();
      waitForAStandby();
      loseWal();
      try (TestServer standby = server.standby()) {
        src.execute("DELETE FROM t WHERE id = 2");
        src =
            Db.at(
                "src",
                "jdbc:postgresql://127.0.0.1:%d/%s?user=postgres"
                    .formatted(standby.port(), src.rows("SELECT current_database()").get(0)));
        assertThatThrownBy(() -> host().run()).hasMessageContaining("is a standby");
        src.execute("SELECT pg_promote(); UPDATE t SET v = 'promoted'");
        host().run();
        assertEqual();
      }
    }
  }

  /** The commit is then in the log, and not visible. */
  private void waitForAStandby() {
    src.execute(
        "ALTER SYSTEM SET synchronous_standby_names = 'absent'; SELECT pg_reload_conf(), pg_sleep(0.5)");
    Future<?> commit =
        Waiting.meanwhile(() -> src.rows("UPDATE t SET v = 'waits' WHERE id = 1 RETURNING id"));
    Waiting.until(
        "it waits",
        () -> !src.rows("SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'").isEmpty());
    assertThat(follow()).isEqualTo("read=1 unchanged=1");
    src.execute("ALTER SYSTEM RESET synchronous_standby_names; SELECT pg_reload_conf()");
    Waiting.result(commit);
    assertThat(follow()).isEqualTo("read=1 updated=1");
  }

  private void loseWal() {
    if (!src.rows("SELECT name FROM pg_settings WHERE name = 'max_slot_wal_keep_size'").isEmpty()) {
      src.execute(
          "ALTER SYSTEM SET max_slot_wal_keep_size = '1MB'; SELECT pg_reload_conf(); "
              + "UPDATE t SET v = v || '+'; SELECT pg_switch_wal(); CHECKPOINT; ".repeat(3)
              + "ALTER SYSTEM RESET max_slot_wal_keep_size; SELECT pg_reload_conf()");
      assertThat(src.rows("SELECT wal_status FROM pg_replication_slots")).containsExactly("lost");
      assertHeals("slot is new");
    }
  }

  @Test
  public void mirrorWhoseTablesAllGoByTimestampHoldsNoSlot() {
    String stamped =
        "<tables><table><name>*</name><timestamp_field>ts</timestamp_field></table></tables>";
    src.execute("CREATE TABLE u (id int PRIMARY KEY, ts timestamp)");
    for (String removal : List.of("", "<remove_capture>Y</remove_capture>")) {
      src.execute("ALTER TABLE t DROP IF EXISTS ts");
      mirror(stamped).run();
      assertThat(SRC.rows(CREATED)).hasSize(2);
      src.execute("ALTER TABLE t ADD ts timestamp DEFAULT now()");
      mirror(stamped + removal).run();
      assertThat(SRC.rows(CREATED)).isEmpty();
    }
  }

  @Test
  public void removalUnderAnotherNameTakesTheOldSlotOrNamesIt() {
    src.execute("CREATE TABLE u (id int PRIMARY KEY)");
    String only =
        "<tables><table><name>%s</name></table></tables><remove_capture>%s</remove_capture>";
    mirror(only.formatted("t", "N")).run();
    assertThat(said(mirror(only.formatted("u", "Y")).run()))
        .contains("DROP PUBLICATION " + SRC.value(CREATED));
    mirror(only.formatted("t*", "Y")).run();
    assertThat(SRC.rows(CREATED)).isEmpty();
  }
}
