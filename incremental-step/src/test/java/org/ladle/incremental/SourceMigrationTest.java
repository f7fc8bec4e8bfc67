package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.Assume.assumeTrue;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.Test;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.Waiting;

/** An application changes its tables in a PostgreSQL whose log is followed, and goes on working. */
public class SourceMigrationTest extends LogTestBase {
  private static final String DROP_KEY = "ALTER TABLE t DROP CONSTRAINT t_pkey";
  private static final String PUBLISHED = "SELECT tablename FROM pg_publication_tables";

  @Test
  public void applicationGoesOnWritingToATableThatLosesItsIdentity() {
    List<String> tables = List.of("dropped", "nothing", "indexed", "typed", "part");
    src.execute(
        """
        DROP ROLE IF EXISTS app; CREATE ROLE app LOGIN; GRANT ALL ON SCHEMA public TO app; SET ROLE app;
        CREATE TABLE dropped (id int PRIMARY KEY, v int); CREATE TABLE nothing (LIKE dropped INCLUDING ALL);
        CREATE TABLE indexed (id int NOT NULL, v int); CREATE UNIQUE INDEX one ON indexed (id);
        ALTER TABLE indexed REPLICA IDENTITY USING INDEX one;
        CREATE DOMAIN code AS int; CREATE TABLE typed (id code PRIMARY KEY, v int);
        CREATE TABLE whole (id int PRIMARY KEY, v int) PARTITION BY RANGE (id);
        CREATE TABLE part PARTITION OF whole DEFAULT; RESET ROLE""");
    tables.forEach(table -> src.execute("INSERT INTO " + table + " VALUES (1, 1), (2, 2)"));
    mirror("").run();
    assertThat(SRC.rows("TABLE pg_publication_tables")).hasSize(6);
    Db app = new Db("app", () -> SRC.openAs("app"));
    app.execute(
        """
        ALTER TABLE dropped DROP CONSTRAINT dropped_pkey; UPDATE dropped SET v = v + 5;
        ALTER TABLE nothing REPLICA IDENTITY NOTHING; DELETE FROM nothing WHERE id = 1;
        DROP INDEX one; UPDATE indexed SET v = 0;
        DROP DOMAIN code CASCADE; UPDATE typed SET v = 0;
        ALTER TABLE whole DROP CONSTRAINT whole_pkey; UPDATE whole SET v = 0;
        ALTER TABLE dropped ADD PRIMARY KEY (id); DROP TABLE typed, whole""");
    assertThat(SRC.rows(PUBLISHED)).containsExactly("t");
    src.execute("DROP TABLE indexed");
    mirror("").run();
    Stream.of("dropped", "nothing")
        .forEach(table -> assertEqual("SELECT * FROM " + table + " ORDER BY id"));
    assertThat(SRC.rows(PUBLISHED)).containsExactlyInAnyOrder("t", "dropped");
  }

  @Test
  public void soItDoesWhereATypeLosesTheKeysAttribute() {
    src.execute(
        "CREATE TYPE pair AS (id int, v int); CREATE TABLE typed OF pair (PRIMARY KEY (id))");
    mirror("").run();
    src.execute("ALTER TYPE pair DROP ATTRIBUTE id CASCADE; UPDATE typed SET v = 1");
    assertThat(SRC.rows(PUBLISHED)).containsExactly("t");
  }

  @Test
  public void runThatWaitsToPublishATableLetsItsMigrationDropKeys() throws SQLException {
    src.execute("CREATE TABLE kept (id int PRIMARY KEY)");
    mirror("").run();
    src.execute("CREATE TABLE late (id int PRIMARY KEY); INSERT INTO late VALUES (1)");
    try (Connection migration = begin("CREATE INDEX ON late (id)")) {
      Future<MemoryHost> run = Waiting.meanwhile(mirror("")::run);
      Waiting.until(
          "the run waits with no other lock",
          () ->
              !SRC.rows(
                      "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'LOCK%'")
                  .isEmpty());
      migration
          .createStatement()
          .execute(
              "ALTER TABLE t DROP CONSTRAINT t_pkey; ALTER TABLE late DROP CONSTRAINT late_pkey");
      migration.commit();
      Waiting.result(run);
    }
    src.execute("UPDATE t SET v = 'x'; UPDATE late SET id = 2");
    assertThat(SRC.rows(PUBLISHED)).containsExactly("kept");
  }

  @Test
  public void keyThatIsDroppedWhileTheFirstRunPublishesLeavesNoMomentWithoutUpdates()
      throws SQLException {
    try (Connection migration = src.open()) {
      publishDuring(migration, DROP_KEY + "; COMMIT; UPDATE t SET v = 'x'");
    }
    assertThat(SRC.rows("SELECT DISTINCT v FROM t")).containsExactly("x");
  }

  @Test
  public void migrationThatIsOlderThanTheTriggerIsMendedByTheRun() throws SQLException {
    try (Connection migration =
        begin(
            "CREATE TABLE other (id int)",
            "DROP TABLE other",
            "ALTER TABLE IF EXISTS other ADD v int")) {
      publishDuring(migration, DROP_KEY + "; COMMIT");
    }
    assertThat(SRC.rows(PUBLISHED)).isEmpty();
  }

  /** Makes a first run, and has these statements wait for its publishing to commit. */
  private void publishDuring(Connection migration, String statements) {
    AtomicReference<Future<Boolean>> migrating = new AtomicReference<>();
    Intercept.Request pausing =
        (request, real) -> {
          Object result = real.call();
          if (request.startsWith("CREATE PUBLICATION")) {
            migrating.set(Waiting.meanwhile(() -> migration.createStatement().execute(statements)));
            Waiting.until(
                "the migration waits",
                () -> !SRC.rows("SELECT FROM pg_locks WHERE NOT granted").isEmpty());
          }
          return result;
        };
    new Db("src", () -> Intercept.requests(SRC.open(), pausing))
        .serve(loader(with(BY_LOG, keys("id"))))
        .run();
    Waiting.result(migrating.get());
  }

  @Test
  public void runGivesUpOnAMigrationThatDoesNotEnd() throws SQLException {
    try (Connection migration = begin("CREATE INDEX ON t (v)")) {
      assertThatThrownBy(() -> host("lock_timeout_seconds=1").run()).hasMessageContaining("lock");
      migration.commit();
    }
    assertThat(SRC.rows(PUBLISHED)).isEmpty();
  }

  @Test
  public void commandWaitsForNoTableButItsOwn() throws SQLException {
    src.execute(
        "CREATE TABLE busy (id int NOT NULL); CREATE UNIQUE INDEX one ON busy (id); ALTER TABLE busy REPLICA IDENTITY USING INDEX one");
    mirror("").run();
    try (Connection reader = begin("TABLE busy")) {
      Future<Boolean> dropping =
          Waiting.meanwhile(
              () -> {
                src.execute("DROP INDEX CONCURRENTLY one");
                return true;
              });
      Waiting.until(
          "the index is invalid",
          () ->
              SRC.value("SELECT indisvalid FROM pg_index WHERE indexrelid = 'one'::regclass")
                  .equals("f"));
      begin("SET lock_timeout = '5s'", "ALTER TABLE t ADD w int").close();
      reader.commit();
      Waiting.result(dropping);
    }
    assertThat(SRC.rows(PUBLISHED)).containsExactly("t");
  }

  @Test
  public void partitionWhoseDetachingWasInterruptedHeals() throws SQLException {
    partition("", 14);
    try (Connection reader = begin("TABLE t");
        Connection migration = src.open()) {
      migration.createStatement().execute("SET statement_timeout = '1s'");
      assertThatThrownBy(
              () ->
                  migration
                      .createStatement()
                      .execute("ALTER TABLE t DETACH PARTITION low CONCURRENTLY"))
          .hasMessageContaining("timeout");
      reader.commit();
    }
    assertHeals("partitions");
  }

  @Test
  public void newExpressionOfAParentsVirtualColumnHeals() {
    partition(", w int GENERATED ALWAYS AS (id * 2) VIRTUAL", 18);
    src.execute("ALTER TABLE ONLY t ALTER w SET EXPRESSION AS (id * 3)");
    assertHeals("altered");
  }

  /** Loads a table of two partitions, from this release of PostgreSQL on. */
  private void partition(String moreColumns, int release) {
    assumeTrue(SRC.isAtLeast(release));
    src.execute(
        "DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY%s) PARTITION BY RANGE (id);"
                .formatted(moreColumns)
            + " CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (2); CREATE TABLE high PARTITION OF t FOR VALUES FROM (2) TO (100);"
            + " INSERT INTO t VALUES (1), (2), (3)");
    host().run();
  }

  @Test
  public void changeDeepInAColumnsTypeHeals() {
    src.execute(
        "CREATE TYPE mood AS ENUM ('sad'); CREATE DOMAIN moods AS mood[]; CREATE TYPE person AS (n int, m moods);"
            + " CREATE TYPE age AS ENUM ('young', 'old'); CREATE TYPE span AS RANGE (subtype = age);"
            + " ALTER TABLE t ADD p person DEFAULT '(1,{sad})', ADD s span DEFAULT '[young,old]'");
    host().run();
    for (String change :
        List.of(
            "mood RENAME VALUE 'sad' TO 'blue'",
            "age RENAME VALUE 'old' TO 'wise'",
            "person DROP ATTRIBUTE n, ADD ATTRIBUTE n int")) {
      src.execute("ALTER TABLE t ALTER p DROP DEFAULT, ALTER s DROP DEFAULT; ALTER TYPE " + change);
      assertHeals("altered");
    }
  }
}
