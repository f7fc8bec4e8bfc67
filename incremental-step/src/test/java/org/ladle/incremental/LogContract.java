package org.ladle.incremental;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.Test;
import org.ladle.core.StoppedException;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.Waiting;
import org.ladle.incremental.run.Summary;

/** What holds for each database whose log is read. */
public abstract class LogContract extends LogTestBase {
  /** A query for the numbers {@code n} from 1 on. */
  abstract String numbers(int count);

  @Test
  public void onlyChangedRowsAreReadAndChangedKeysLeaveNothingBehind() {
    host().run();
    assertThat(follow()).isEqualTo("read=0");
    src.execute(
        "INSERT INTO t VALUES (5, 'e'), (6, 'f'); UPDATE t SET v = 'x' WHERE id = 1; UPDATE t SET v = 'y' WHERE id = 1; DELETE FROM t WHERE id IN (2, 6); UPDATE t SET id = 30 WHERE id = 3");
    assertThat(follow("dry_run=Y")).isEqualTo("read=3 inserted=2 updated=1 deleted=2");
    assertThat(follow()).isEqualTo("read=3 inserted=2 updated=1 deleted=2");
    assertEqual();
    assertThat(follow()).isEqualTo("read=0");
  }

  @Test
  public void largeValueOutlastsAnUpdateBesideIt() {
    String large =
        new Random(1).ints(60_000, 'a', 'z').mapToObj(Character::toString).collect(joining());
    src.execute("ALTER TABLE t ADD n int; UPDATE t SET v = '" + large + "' WHERE id = 1");
    host().run();
    src.execute("UPDATE t SET n = 7 WHERE id = 1");
    assertThat(follow()).isEqualTo("read=1 updated=1");
    assertThat(DWH.rows("SELECT length(v), n FROM t WHERE id = 1")).containsExactly("60000|7");
  }

  @Test
  public void openTransactionArrivesWholeAndWithoutItsRolledBackSavepoint() throws SQLException {
    host().run();
    try (Connection open =
        begin(
            "UPDATE t SET v = 'x' WHERE id = 1",
            "SAVEPOINT s",
            "DELETE FROM t WHERE id = 2",
            "ROLLBACK TO SAVEPOINT s",
            "DELETE FROM t WHERE id = 3")) {
      src.execute("UPDATE t SET v = 'later' WHERE id = 4");
      assertThat(follow()).isEqualTo("read=1 updated=1");
      open.commit();
    }
    assertThat(follow()).contains("updated=1", "deleted=1");
    assertThat(t()).containsExactly("1|x", "2|b", "4|later");
  }

  @Test
  public void commitAfterTheLogHasBeenReadIsLeftWholeToTheNextRun() {
    host().run();
    src.execute("UPDATE t SET v = 'early' WHERE id = 1");
    AtomicBoolean once = new AtomicBoolean();
    Intercept.statements(
            new Db("dwh", DWH::open),
            sql -> {
              if (sql.contains("ladle_stage") && !once.getAndSet(true)) {
                src.execute("UPDATE t SET v = 'late' WHERE id < 3");
              }
            })
        .serve(host())
        .run();
    assertThat(t()).startsWith("1|early", "2|b");
    assertThat(follow()).isEqualTo("read=2 updated=2");
  }

  @Test
  public void cascadesAreFollowedThroughTwoTables() {
    src.execute(
        "CREATE TABLE g (id int PRIMARY KEY, v text); CREATE TABLE p (id int PRIMARY KEY, g int, FOREIGN KEY (g) REFERENCES g (id) ON DELETE CASCADE); "
            + "INSERT INTO g VALUES (1, ''), (2, ''); INSERT INTO p VALUES (1, 1), (2, 2); ALTER TABLE t ADD p int; UPDATE t SET p = 1 + id % 2; "
            + "ALTER TABLE t ADD FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE");
    host().run();
    src.execute("UPDATE g SET v = 'x'; UPDATE p SET g = 3 - g; INSERT INTO p VALUES (3, 1)");
    assertThat(follow()).isEqualTo("read=0");
    src.execute("UPDATE p SET id = 7 WHERE id = 1");
    assertThat(summary(host().run()).get("updated")).isEqualTo(2);
    src.execute("DELETE FROM g WHERE id = 1");
    assertThat(summary(host().run()).get("deleted")).isEqualTo(2);
    assertEqual();
  }

  @Test
  public void truncateAndSchemaChangesHeal() {
    host().run();
    src.execute("TRUNCATE t; INSERT INTO t VALUES (1, 'again')");
    assertHeals("truncated");
    src.execute("ALTER TABLE t ADD n int DEFAULT 5");
    host("new_fields=add").run();
    assertEqual();
    src.execute("ALTER TABLE t DROP n; ALTER TABLE t ADD n int DEFAULT 6");
    assertHeals("altered");
    src.execute(
        "CREATE TABLE u (id int PRIMARY KEY, v text, n int); INSERT INTO u VALUES (8, 'swapped', 0); DROP TABLE t; ALTER TABLE u RENAME TO t");
    assertHeals("altered");
  }

  @Test
  public void restoredTargetCatchesUp() {
    host().run();
    DWH.execute("CREATE TABLE kept AS TABLE t");
    src.execute("DELETE FROM t WHERE id = 1");
    follow();
    DWH.execute("DELETE FROM t; INSERT INTO t TABLE kept; DELETE FROM ladle_runs WHERE run_id > 1");
    host().run();
    assertEqual();
  }

  @Test
  public void keysOfSeveralKindsAndAnyText() {
    src.execute(
        "DROP TABLE t; CREATE TABLE t (v text, id varchar(300), d date, n decimal(12, 3), PRIMARY KEY (id, d, n)); INSERT INTO t VALUES ('', 'stays', '2024-01-01', 0)");
    host().run();
    src.execute(
        "INSERT INTO t VALUES ('', 'it''s\t\u00e4\n\ud83d\ude00', '1500-03-01', -1.5), ('', '', '2024-02-29', 123456789.125)");
    assertThat(follow()).isEqualTo("read=2 inserted=2");
    src.execute("DELETE FROM t WHERE n <> 0");
    assertThat(follow()).isEqualTo("read=0 deleted=2");
  }

  /** A type whose values are equal whatever their case. */
  abstract String caseBlindText();

  @Test
  public void rowThatTwoSpellingsOfItsKeyFindArrivesOnce() {
    src.execute(
        "DROP TABLE t; CREATE TABLE t (k %s, id int, v int, PRIMARY KEY (k, id)); INSERT INTO t VALUES ('Anna', 500000, 0); INSERT INTO t SELECT 'Carl', n, 0 FROM %s"
            .formatted(caseBlindText(), numbers(1000)));
    host().run();
    src.execute("UPDATE t SET v = 2; UPDATE t SET k = 'anna' WHERE id = 500000");
    src.execute("INSERT INTO t SELECT 'Carl', 500000 + n, 0 FROM " + numbers(1000));
    assertThat(summary(host().run()).counts()).isEqualTo("inserted=1000 updated=1001");
    assertEqual();

    DWH.execute("UPDATE t SET k = 'ANNA' WHERE id = 500000");
    host("audit=full").run();
    assertEqual();
  }

  @Test
  public void rowThatKeepsItsOldSpellingIsDeletedByItsNew() {
    src.execute(
        "DROP TABLE t; CREATE TABLE t (id %s PRIMARY KEY); INSERT INTO t VALUES ('anna'), ('bob'), ('carl'), ('dan')"
            .formatted(caseBlindText()));
    DWH.execute("CREATE TABLE t (id text PRIMARY KEY); CREATE TABLE fact (id text REFERENCES t)");
    host().run();
    src.execute("UPDATE t SET id = upper(id)");
    assertThat(follow()).isEqualTo("read=4 unchanged=4");
    src.execute(
        "DELETE FROM t WHERE id = 'ANNA'; UPDATE t SET id = 'rob' WHERE id = 'BOB'; UPDATE t SET id = 'Carl' WHERE id = 'CARL'");
    assertThat(follow()).isEqualTo("read=2 inserted=1 unchanged=1 deleted=2");
    assertThat(DWH.rows(ALL)).containsExactly("carl", "dan", "rob");
  }

  @Test
  public void mirrorFollowsTheSpellingOfAKeyThatRowsPointAt() {
    src.execute(
        ("CREATE TABLE p (id %1$s PRIMARY KEY); INSERT INTO p VALUES ('anna'), ('lone');"
                + " CREATE TABLE c (id int PRIMARY KEY, p %1$s, FOREIGN KEY (p) REFERENCES p (id) ON UPDATE CASCADE); INSERT INTO c VALUES (1, 'anna')")
            .formatted(caseBlindText()));
    String withKeys = "<foreign_keys>Y</foreign_keys>";
    mirror(withKeys).run();
    for (String name : List.of("Lone", "Anna")) {
      src.execute("UPDATE p SET id = '%1$s' WHERE id = '%1$s'".formatted(name));
      mirror(withKeys).run();
      assertEqual("SELECT * FROM p LEFT JOIN c ON c.p = p.id ORDER BY c.id IS NULL");
    }
    assertThat(DWH.rows("SELECT FROM pg_constraint WHERE contype = 'f'")).hasSize(1);
  }

  @Test
  public void manyKeysGoThroughTheDiskAndComeOnce() {
    host().run();
    src.execute(
        "INSERT INTO t SELECT 10 + n, 'new' FROM "
            + numbers(150_000)
            + "; UPDATE t SET v = 'x' WHERE id > 10; DELETE FROM t WHERE id % 50000 = 1");
    assertThat(follow()).isEqualTo("read=149997 inserted=149997 deleted=1");
    assertEqual("SELECT count(*), sum(id), min(v), max(v) FROM t");
  }

  @Test(timeout = 300_000)
  public void doubtedKeysAreNotComparedWithEachOldRow() {
    src.execute("INSERT INTO t SELECT 10 + n, 'old' FROM " + numbers(70_000));
    host().run();
    src.execute(
        "INSERT INTO t SELECT 100000 + n, 'new' FROM "
            + numbers(90_000)
            + "; DELETE FROM t WHERE id = 150000");
    assertThat(follow()).isEqualTo("read=89999 inserted=89999");
  }

  @Test
  public void keysThatOnlyLookLikeARangeAreEachRead() {
    src.execute("INSERT INTO t VALUES (9, 'i'), (10, 'j'), (11, 'k'), (-5, 'm')");
    host().run();
    src.execute("UPDATE t SET v = 'x' WHERE id IN (9, -5, 11)");
    assertThat(follow()).isEqualTo("read=3 updated=3");
    src.execute("UPDATE t SET v = 'y' WHERE id IN (1, 3); DELETE FROM t WHERE id = 2");
    assertThat(follow()).isEqualTo("read=2 updated=2 deleted=1");
    assertEqual();
  }

  @Test
  public void rowThatLeavesTheFilterIsDeleted() {
    String[] filtered = {"source_filter=v < 'm'", "target_filter=v < 'm'"};
    host(filtered).run();
    src.execute("UPDATE t SET v = 'z' WHERE id = 1");
    assertThat(follow(filtered)).isEqualTo("read=0 deleted=1");
  }

  @Test
  public void deletesAreGuardedAndObeyTheScenario() {
    host().run();
    src.execute("DELETE FROM t");
    assertThatThrownBy(() -> host().run()).hasMessageContaining("empty");
    assertThat(t()).hasSize(4);
    assertThat(follow("allow_empty_source=Y")).isEqualTo("read=0 deleted=4");
    src.execute("INSERT INTO t VALUES (1, 'a')");
    host("scenario=insert_update").run();
    src.execute("UPDATE t SET id = 2");
    assertThat(follow("scenario=insert_update")).isEqualTo("read=1 inserted=1");
  }

  @Test
  public void softDeletesHistoryAndTheNullRow() {
    String[] soft = {"table=soft", "deleted_column=gone"};
    String[] history = {"table=history", "history=type2"};
    String[] nullRow = {"on_referenced_delete=null_row", "surrogate_column=sk"};
    Stream.of(soft, history, nullRow).forEach(settings -> host(settings).run());
    DWH.execute(
        "CREATE TABLE facts (sk bigint REFERENCES t); INSERT INTO facts SELECT sk FROM t WHERE id = 2");
    src.execute("UPDATE t SET v = 'x' WHERE id = 1; DELETE FROM t WHERE id = 2");
    assertThat(follow(soft)).isEqualTo("read=1 updated=1 deleted=1");
    assertThat(follow(history)).isEqualTo("read=1 updated=1 deleted=1");
    assertThat(follow(nullRow)).isEqualTo("read=1 updated=1 deleted=1 repointed=1");
    assertThat(DWH.rows("SELECT count(*) FROM soft")).containsExactly("4");
    assertThat(
            DWH.rows(
                "SELECT id, v FROM history WHERE valid_to < now() + interval '1 day' ORDER BY 1"))
        .containsExactly("1|a", "2|b");
    assertThat(DWH.rows("TABLE facts")).containsExactly("-1");
    src.execute("INSERT INTO t VALUES (2, 'b')");
    assertThat(follow(soft)).isEqualTo("read=1 updated=1");
  }

  @Test
  public void auditMendsAnEditedTargetBesideTheLog() {
    host().run();
    DWH.execute(
        "UPDATE t SET v = 'edited' WHERE id = 1; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (8, 'stray')");
    src.execute("UPDATE t SET v = 'x' WHERE id = 3; DELETE FROM t WHERE id = 4");
    Summary summary = summary(host("audit=auto").run());
    assertThat(summary.counts()).isEqualTo("inserted=1 updated=2 deleted=2");
    assertThat(summary.get("healed")).isEqualTo(3);
    assertThat(said(summary.host())).contains("that the log did not show");
    assertEqual();
  }

  @Test
  public void rejectedRowIsReadAgain() {
    DWH.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text CONSTRAINT short CHECK (length(v) < 3))");
    host().run();
    src.execute("UPDATE t SET v = 'too long' WHERE id = 1");
    MemoryHost rejecting = host();
    rejecting.errorHop = true;
    assertThat(rejecting.run().rejected).hasSize(1);
    DWH.execute("ALTER TABLE t DROP CONSTRAINT short");
    host().run();
    assertEqual();
  }

  @Test
  public void rowChangedBetweenChunksIsNotLost() {
    AtomicInteger chunks = new AtomicInteger();
    Db target =
        Intercept.statements(
            new Db("dwh", DWH::open),
            sql -> {
              if (Cuts.recordsLoad(sql) && chunks.incrementAndGet() == 1) {
                src.execute("UPDATE t SET v = 'x' WHERE id = 1");
              }
            });
    target.serve(host("chunk_rows=2")).run();
    assertThat(follow("chunk_rows=2")).isEqualTo("read=1 updated=1");
  }

  @Test
  public void inputSendsOnlyChangedRowsAndADroppedRowIsNoDelete() {
    Function<String, Summary> pipe =
        audit ->
            summary(
                Pipe.run(
                    src.serve(input("detect=log", "timestamp_field=", audit)),
                    src.serve(
                        streamLoader("detect=log", "timestamp_field=", "create_table=Y", DELETING)),
                    row -> "drop".equals(row[1]) ? null : row));
    pipe.apply("audit=off");
    src.execute(
        "UPDATE t SET v = 'x' WHERE id = 1; DELETE FROM t WHERE id = 2; UPDATE t SET v = 'drop' WHERE id = 3");
    assertThat(pipe.apply("audit=off").get("rows_read")).isEqualTo(1);
    assertThat(t()).containsExactly("1|x", "3|c", "4|d");
    DWH.execute("UPDATE t SET id = 8 WHERE id = 4");
    assertThat(pipe.apply("audit=auto").get("healed")).isEqualTo(2);
    assertThat(t()).containsExactly("1|x", "3|c", "4|d");
    assertThat(pipe.apply("audit=auto").get("rows_read")).isZero();
  }

  @Test
  public void pollingMirrorFollowsNewAndKeylessTablesAndKeepsThePositionsOfIdleOnes() {
    src.execute(
        "CREATE TABLE idle (id int PRIMARY KEY); INSERT INTO idle VALUES (1); CREATE TABLE bare (v text); INSERT INTO bare VALUES ('a')");
    MemoryHost polling = mirror("<poll_seconds>0</poll_seconds>");
    Future<MemoryHost> run = Waiting.meanwhile(polling::run);
    try {
      Waiting.until("the first round has ended", () -> polling.workDone || run.isDone());
      src.execute(
          "INSERT INTO bare VALUES ('a'); CREATE TABLE late (id int PRIMARY KEY); INSERT INTO late VALUES (1)");
      for (int id = 1; id <= 3; id++) {
        src.execute("DELETE FROM t WHERE id = " + id);
        Waiting.until("the delete has arrived", () -> t().equals(src.rows(ALL)) || run.isDone());
      }
    } finally {
      polling.stopped = true;
    }
    assertThatThrownBy(() -> Waiting.result(run)).hasRootCauseInstanceOf(StoppedException.class);
    Stream.of("t", "bare", "late").forEach(table -> assertEqual("SELECT * FROM " + table));
    assertThat(
            DWH.rows(
                "SELECT count(*) FROM ladle_runs WHERE target_table = 'idle' AND status = 'loaded'"))
        .containsExactly("1");
    src.execute("INSERT INTO idle VALUES (2)");
    assertThat(said(mirror("").run())).doesNotContain("idle, " + COMPARED);
    assertEqual("SELECT * FROM idle ORDER BY id");
  }

  @Test
  public void tableThatAMirrorSkipsCatchesUpLater() {
    src.execute("CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1)");
    String skips = "<on_table_error>skip</on_table_error>";
    mirror(skips).run();
    DWH.execute("ALTER TABLE u ADD CONSTRAINT low CHECK (id < 2)");
    src.execute("INSERT INTO u VALUES (2); DELETE FROM t WHERE id = 1");
    assertThatThrownBy(() -> mirror(skips).run()).hasMessageContaining("low");
    assertEqual();
    DWH.execute("ALTER TABLE u DROP CONSTRAINT low");
    assertThat(said(mirror(skips).run())).doesNotContain(".t, " + COMPARED);
    assertEqual("SELECT * FROM u ORDER BY id");
  }

  @Test
  public void keylessTableAndViewAreRight() {
    src.execute(
        "CREATE TABLE bare (v text); INSERT INTO bare VALUES ('a'), ('a'); CREATE VIEW shown AS SELECT * FROM t");
    String[] bare = {"source_table=bare", "table=bare"};
    String[] view = {"source_table=shown", keys("id")};
    Stream.of(bare, view).forEach(settings -> host(settings).run());
    src.execute("UPDATE bare SET v = 'b'; DELETE FROM t WHERE id = 1");
    Stream.of(bare, view)
        .forEach(settings -> assertThat(said(host(settings).run())).contains(COMPARED));
    assertEqual("SELECT * FROM bare");
    assertEqual();
  }

  @Test
  public void filterThatLooksBeyondItsRowIsCompared() {
    src.execute("CREATE TABLE wanted (id int PRIMARY KEY); INSERT INTO wanted VALUES (1), (2)");
    String[] filtered = {"source_filter=id IN (SELECT id FROM wanted)", "target_filter=id > 0"};
    host(filtered).run();
    src.execute("UPDATE wanted SET id = 3 WHERE id = 1");
    assertThat(said(host(filtered).run())).contains("depend on another table");
    assertThat(t()).containsExactly("2|b", "3|c");
  }
}
