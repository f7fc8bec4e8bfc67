package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Test;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.Waiting;
import org.ladle.database.Wire;

/** To a snapshot, a table that has been replaced since looks empty. No row may go for that. */
public class RefilledSourceTest extends LoaderTestBase {
  private static final String ROWS_OF_B = " VALUES (3, 'c', '08:00'), (4, 'd', '08:00')";
  private static final String REFILL = "TRUNCATE b; INSERT INTO b" + ROWS_OF_B;
  private static final String TABLES =
      "CREATE TABLE a (id int, v text, ts timestamp); CREATE TABLE b (id int, v text, ts timestamp); "
          + "INSERT INTO a VALUES (1, 'a', '10:00'), (2, 'b', '10:00'); INSERT INTO b"
          + ROWS_OF_B;
  private static final String BOTH = "SELECT * FROM a UNION ALL SELECT * FROM b";

  @BeforeClass
  public static void createRole() {
    SRC.execute("CREATE ROLE column_reader LOGIN");
  }

  @Before
  public void createTables() {
    source(TABLES);
    DWH.execute(T);
  }

  @Test
  public void tableBehindAViewMayBeRefilled() {
    source("CREATE VIEW t AS " + BOTH);
    assertNothingIsDeleted("postgres", REFILL);
  }

  @Test
  public void tableBehindAQueryMayBeRefilled() {
    assertNothingIsDeleted(
        "postgres", REFILL, "source_kind=query", "source_table=", "source_query=" + BOTH);
  }

  @Test
  public void tableBehindAFunctionMayBeRefilled() {
    source(
        "CREATE FUNCTION f() RETURNS SETOF a STABLE LANGUAGE plpgsql AS 'BEGIN RETURN QUERY "
            + BOTH
            + "; END'; CREATE VIEW t AS SELECT * FROM f()");
    assertNothingIsDeleted("postgres", REFILL);
  }

  @Test
  public void partitionMayBeRefilledWithoutTheRightToLock() {
    source(
        "CREATE TABLE t (LIKE a) PARTITION BY RANGE (id); ALTER TABLE t ATTACH PARTITION a DEFAULT;"
            + " ALTER TABLE t ATTACH PARTITION b FOR VALUES FROM (3) TO (9)");
    grantColumns();
    assertNothingIsDeleted("column_reader", REFILL);
  }

  @Test
  public void inheritorMayBeRefilledWithoutTheRightToLock() {
    source("ALTER TABLE a RENAME TO t; ALTER TABLE b INHERIT t");
    grantColumns();
    assertNothingIsDeleted("column_reader", REFILL);
  }

  @Test
  public void tableBehindAQueryMayBeSwappedForAnother() {
    source("CREATE TABLE spare (LIKE b)");
    assertNothingIsDeleted(
        "postgres",
        "INSERT INTO spare TABLE b; DELETE FROM b; ALTER TABLE b RENAME TO old;"
            + " ALTER TABLE spare RENAME TO b; ALTER TABLE old RENAME TO spare",
        "source_kind=query",
        "source_table=",
        "source_query=" + BOTH);
  }

  @Test
  public void mySqlTableMayBeSwappedForAnother() {
    assertNothingIsDeletedFromMySql(
        "INSERT INTO spare SELECT * FROM b; RENAME TABLE b TO old, spare TO b");
  }

  @Test
  public void mySqlTableMayBeRefilled() {
    assertNothingIsDeletedFromMySql("LOCK TABLES b WRITE; " + REFILL + "; UNLOCK TABLES");
  }

  private static void grantColumns() {
    source(
        "GRANT USAGE ON SCHEMA public TO column_reader; GRANT SELECT (id, v, ts) ON t TO column_reader");
  }

  /** The change comes just after the snapshot has been taken, and just before the first read. */
  private static void assertNothingIsDeleted(String role, String change, String... settings) {
    load(with(settings, DELETING));
    AtomicBoolean taken = new AtomicBoolean();
    List<Predicate<String>> moments =
        List.of(
            request -> taken.getAndSet(request.contains("clock_timestamp")),
            request -> request.startsWith("COPY"));
    for (Predicate<String> moment : moments) {
      Rival rival =
          new Rival(
              new Db("src", () -> SRC.openAs("postgres")),
              "BEGIN; " + change + "; COMMIT",
              () -> !SRC.rows("SELECT FROM pg_locks WHERE NOT granted").isEmpty());
      try (Wire wire = new Wire(SRC.port())) {
        wire.judge(
            request -> {
              rival.strikeIf(moment.test(request));
              return Wire.Fate.PASS;
            });
        MemoryHost host = loader(with(settings, DELETING));
        host.connections.set(0, SRC.via(wire.port(), role));
        assertThat(summary(host.run()).get("changed")).isZero();
      }
      rival.await();
    }
  }

  private static void assertNothingIsDeletedFromMySql(String change) {
    Db mysql = TestMySql.fresh("src");
    mysql.execute(TABLES + "; CREATE TABLE spare LIKE b; CREATE VIEW t AS " + BOTH);
    mysql.serve(loader(DELETING)).run();
    String waiting =
        "SELECT id FROM information_schema.processlist WHERE state LIKE '%metadata lock'";
    Rival rival = new Rival(mysql, change, () -> !mysql.rows(waiting).isEmpty());
    Db disturbed = Intercept.statements(mysql, sql -> rival.strikeIf(sql.contains("max(")));
    assertThat(summary(disturbed.serve(loader(DELETING)).run()).get("changed")).isZero();
    rival.await();
  }

  /** Another client, which gets as far with its change as locks let it. */
  private static final class Rival {
    private final Db database;
    private final String change;
    private final BooleanSupplier waits;
    private final AtomicReference<Future<Boolean>> work = new AtomicReference<>();

    Rival(Db database, String change, BooleanSupplier waits) {
      this.database = database;
      this.change = change;
      this.waits = waits;
    }

    void strikeIf(boolean now) {
      if (now && work.get() == null) {
        work.set(
            Waiting.meanwhile(
                () -> {
                  database.execute(change);
                  return true;
                }));
        Waiting.until("it is done or waits", () -> work.get().isDone() || waits.getAsBoolean());
      }
    }

    void await() {
      assertThat(Waiting.result(work.get())).isTrue();
    }
  }
}
