package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.Before;
import org.junit.Test;
import org.ladle.database.TestPostgres;
import org.ladle.database.TestServer;

/** A PostgreSQL table without a key has no log, and is compared unless it has only grown. */
public class GrowingTableTest extends LogTestBase {
  private static final String ROWS = "SELECT * FROM t ORDER BY id, v";

  @Before
  public void loadWithoutAKey() {
    src.execute("ALTER TABLE t DROP CONSTRAINT t_pkey, ALTER id DROP NOT NULL");
    host().run();
  }

  @Test
  public void onlyNewRowsAreReadEvenIfTheyEqualOldOnes() {
    assertThat(follow()).isEqualTo("read=0");
    src.execute("INSERT INTO t VALUES (1, 'a'), (1, 'a'), (NULL, NULL)");
    src.execute("VACUUM FREEZE t");
    assertThat(follow("dry_run=Y")).isEqualTo("read=3 inserted=3");
    assertThat(follow()).isEqualTo("read=3 inserted=3");
    assertThat(follow()).isEqualTo("read=0");
    assertEqual(ROWS);
  }

  @Test
  public void positionHasTheFormOfItsFirstRelease() {
    assertThat(DWH.value("SELECT log_position FROM ladle_runs"))
        .matches("rows [\\d,]+ -?\\d+ \\d+ [-0-9a-f]{36}");
  }

  @Test
  public void anyOtherChangeIsCompared() {
    for (String change :
        List.of(
            "UPDATE t SET v = 'x' WHERE id = 1",
            "DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (5, 'e')",
            "TRUNCATE t; INSERT INTO t VALUES (1, 'a'), (6, 'f'), (7, 'g'), (8, 'h')",
            "ALTER TABLE t DROP v, ADD v text DEFAULT 'z'")) {
      src.execute(change);
      assertHeals();
    }
  }

  @Test
  public void newExpressionOfAVirtualColumnIsCompared() {
    assumeTrue(SRC.isAtLeast(18));
    src.execute("ALTER TABLE t ADD w int GENERATED ALWAYS AS (id * 2) VIRTUAL");
    host("new_fields=add").run();
    src.execute("ALTER TABLE t ALTER w SET EXPRESSION AS (id * 3)");
    assertHeals();
  }

  /** A crash would otherwise give its place and its transaction's id to another row. */
  @Test
  public void rowIsLoadedOnlyOnceItIsOnDisk() {
    try (TestServer server = TestServer.with("wal_writer_delay", "3s");
        TestPostgres lazy = new TestPostgres("src", server)) {
      emptyDatabases();
      src = new Db("src", lazy::open);
      src.execute(
          "CREATE TABLE t (id int, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
      host().run();
      for (int row = 0; row < 2; row++) {
        src.execute("SET synchronous_commit = off; INSERT INTO t VALUES (5, 'e')");
        String written = lazy.value("SELECT pg_current_wal_insert_lsn()");
        assertThat(follow()).isEqualTo("read=1 inserted=1");
        assertThat(lazy.value("SELECT pg_current_wal_flush_lsn() >= '" + written + "'"))
            .isEqualTo("t");
      }
    }
  }

  @Test
  public void rowOfATransactionThatWasOpenArrivesOnce() throws SQLException {
    try (Connection open = begin("INSERT INTO t VALUES (5, 'e')")) {
      src.execute("INSERT INTO t VALUES (6, 'f')");
      assertThat(follow()).isEqualTo("read=1 inserted=1");
      open.commit();
    }
    assertThat(follow()).isEqualTo("read=1 inserted=1");
    assertEqual(ROWS);
  }

  @Test
  public void subtransactionsRowIsNotTakenForTheOneThatWent() throws SQLException {
    try (Connection open = begin("SAVEPOINT s", "INSERT INTO t VALUES (5, 'e')")) {
      src.execute("INSERT INTO t VALUES (6, 'f')");
      follow();
      open.commit();
    }
    src.execute("DELETE FROM t WHERE id = 1");
    assertHeals();
  }

  @Test
  public void rowThatAComparisonHasBroughtIsNeitherAddedAgainNorKept() {
    int id = 4;
    for (String then : List.of("SELECT 1", "DELETE FROM t WHERE id = 6")) {
      src.execute("INSERT INTO t VALUES (%d, 'e')".formatted(++id));
      host("detect=compare").run();
      src.execute(then);
      host().run();
      assertEqual(ROWS);
    }
  }

  @Test
  public void filterHoldsForNewRows() {
    String[] filtered = {"source_filter=id > 2", "target_filter=id > 2"};
    host(filtered).run();
    src.execute("INSERT INTO t VALUES (0, 'x'), (9, 'y'); DELETE FROM t WHERE id = 1");
    assertThat(follow(filtered)).isEqualTo("read=1 inserted=1");
  }

  @Test
  public void roleWithRightsOnColumnsAloneCompares() {
    src.execute(
        "DROP ROLE IF EXISTS narrow; CREATE ROLE narrow LOGIN REPLICATION; GRANT USAGE ON SCHEMA public TO narrow; GRANT SELECT (id, v) ON t TO narrow; INSERT INTO t VALUES (5, 'e')");
    src = new Db("src", () -> SRC.openAs("narrow"));
    assertThat(said(host().run())).contains(COMPARED);
    assertEqual(ROWS);
  }

  @Test
  public void targetEqualsTheSourceAfterRandomWork() throws SQLException {
    Random random = new Random(1);
    Connection open = begin();
    int followed = 0;
    for (int run = 0; run < 30; run++) {
      String insert = "INSERT INTO t VALUES (" + random.nextInt(3) + ", 'a')";
      switch (random.nextInt(7)) {
        case 0 ->
            src.execute(
                "DELETE FROM t WHERE ctid = (SELECT ctid FROM t WHERE v = 'a' LIMIT 1); " + insert);
        case 1 -> src.execute("VACUUM t");
        case 2 -> open.createStatement().execute(insert);
        case 3 -> open.createStatement().execute("SAVEPOINT s; " + insert);
        case 4 -> open.commit();
        case 5 -> open.rollback();
        default -> src.execute(insert);
      }
      followed += said(host().run()).contains(COMPARED) ? 0 : 1;
      assertEqual(ROWS);
    }
    open.close();
    assertThat(followed).isBetween(15, 29);
  }

  private void assertHeals() {
    assertThat(said(host().run())).contains(COMPARED);
    assertEqual(ROWS);
    src.execute("INSERT INTO t VALUES (9, 'i')");
    assertThat(follow()).isEqualTo("read=1 inserted=1");
  }
}
