package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.Assume.assumeTrue;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.Test;
import org.ladle.core.step.Connector;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.MySqlServer;
import org.ladle.database.Waiting;

/** The binary log, and the traps that MySQL's, MariaDB's and Debezium's manuals name. */
public class MySqlLogTest extends LogContract {
  @Override
  Db fresh() {
    return TestMySql.freshWithRowLog("src");
  }

  @Override
  String numbers(int count) {
    String digits =
        "(WITH RECURSIVE d (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM d WHERE i < 999) SELECT i FROM d)";
    return "(SELECT 1 + a.i + 1000 * b.i AS n FROM %1$s a, %1$s b WHERE b.i < %2$d) numbers"
        .formatted(digits, count / 1000);
  }

  @Override
  String caseBlindText() {
    return "varchar(9)";
  }

  @Test
  public void keysOfEachTypeAreReadAsTheyAre() {
    List<String> keys =
        new ArrayList<>(
            List.of(
                "tinyint unsigned=200",
                "tinyint(1)=2",
                "mediumint=-70000",
                "bigint unsigned=18446744073709551615",
                "int(6) zerofill=42",
                "char(100)='\u00e4 '",
                "varchar(9) CHARACTER SET latin1='\u20ac\u00df'",
                "binary(4)=x'00ff'",
                "varbinary(300)=x'5c00'",
                "datetime='2024-03-31 02:30:00'",
                "datetime(3)='1000-01-01 00:00:00.120'",
                "timestamp(6)='2024-10-27 00:30:00.000001'"));
    if (TestMySql.isMariaDb()) {
      keys.addAll(
          List.of(
              "uuid='123e4567-e89b-12d3-a456-426614174000'",
              "uuid='123e4567-e89b-72d3-a456-426614174001'"));
    }
    for (int i = 0; i < keys.size(); i++) {
      src.execute(
          "CREATE TABLE k%d (before_it json, id %s PRIMARY KEY, v int)"
              .formatted(i, keys.get(i).split("=")[0]));
    }
    Consumer<String> inEach =
        sql ->
            IntStream.range(0, keys.size())
                .forEach(i -> src.execute(sql.formatted("k" + i, keys.get(i).split("=")[1])));
    inEach.accept("INSERT INTO %s VALUES ('[1]', %s, 0)");
    mirror("").run();
    inEach.accept("UPDATE %s SET v = 1");
    MemoryHost updated = mirror("").run();
    assertThat(updated.column("updated")).filteredOn(Long.valueOf(1)::equals).hasSameSizeAs(keys);
    inEach.accept("DELETE FROM %s");
    MemoryHost deleted = mirror("<allow_empty_source>Y</allow_empty_source>").run();
    assertThat(deleted.column("deleted")).filteredOn(Long.valueOf(1)::equals).hasSameSizeAs(keys);
    assertThat(said(updated) + said(deleted)).doesNotContain(COMPARED);
  }

  @Test
  public void keyThatChangesItsCaseStaysOneRow() {
    src.execute(
        "DROP TABLE t; CREATE TABLE t (id varchar(9) PRIMARY KEY, v text); INSERT INTO t VALUES ('abc', 'a'), ('z', 'z')");
    host().run();
    src.execute("UPDATE t SET id = 'ABC', v = 'x' WHERE id = 'abc'");
    follow();
    assertEqual();
    src.execute("DELETE FROM t WHERE id = 'abc'");
    assertThat(follow()).isEqualTo("read=0 deleted=1");
  }

  @Test
  public void deleteInASystemVersionedParentMayCascade() {
    assumeTrue(TestMySql.isMariaDb());
    src.execute(
        "CREATE TABLE p (id int PRIMARY KEY) WITH SYSTEM VERSIONING; INSERT INTO p VALUES (1), (99);"
            + " ALTER TABLE t ADD p int, ADD FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE; UPDATE t SET p = 1 WHERE id = 1");
    host().run();
    src.execute("DELETE FROM p WHERE id = 1");
    assertHeals("cascaded");
  }

  @Test
  public void minimalImagesNewFilesAndOtherTablesNeedNoComparison() {
    host().run();
    src.execute(
        "SET binlog_row_image = MINIMAL; UPDATE t SET v = 'x' WHERE id = 1; FLUSH BINARY LOGS; UPDATE t SET id = 20 WHERE id = 2; "
            + "CREATE TABLE other (id int); INSERT INTO other VALUES (1); ANALYZE TABLE t; FLUSH BINARY LOGS; DELETE FROM t WHERE id = 3");
    assertThat(follow()).isEqualTo("read=2 inserted=1 updated=1 deleted=2");
  }

  @Test
  public void whatTheLogHasNoRowsForHeals() {
    host().run();
    src.execute("SET binlog_format = STATEMENT; /* why */ UPDATE t SET v = 'statement'");
    assertHeals("a statement in place");
    String large = "UPDATE t SET v = repeat('x', 1000)";
    src.execute(
        TestMySql.isMariaDb()
            ? "SET GLOBAL log_bin_compress = ON; " + large + "; SET GLOBAL log_bin_compress = OFF"
            : "SET binlog_transaction_compression = ON; " + large);
    assertHeals("compressed");
    src.execute("DELETE FROM t WHERE id = 1; FLUSH BINARY LOGS");
    Waiting.until(
        "the old file is gone",
        () -> {
          src.execute("PURGE BINARY LOGS BEFORE now() + INTERVAL 1 DAY");
          return src.rows("SHOW BINARY LOGS").size() == 1;
        });
    assertHeals("purged");
    src.execute("SET sql_log_bin = 0; DELETE FROM t WHERE id = 2");
    assertThat(summary(host("audit=auto").run()).get("healed")).isEqualTo(1);
  }

  @Test
  public void logOfTheSameNameIsNotTakenForTheOldOne() {
    boolean isOld = src.rows("SELECT version()").get(0).matches("8\\.[01]\\..*");
    String reset = TestMySql.isMariaDb() || isOld ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS";
    src.execute(reset);
    host().run();
    src.execute(
        "DELETE FROM t WHERE id = 1; DO sleep(1); "
            + reset
            + "; UPDATE t SET v = 'x' WHERE id = 2");
    assertHeals("restore or a failover");
    src.execute(
        "SET GLOBAL innodb_flush_log_at_trx_commit = 1; SET sql_log_bin = 0; DELETE FROM t WHERE id = 3");
    TestMySql.rowLogging().crash();
    assertHeals("restarted");
  }

  @Test
  public void partitionsThatComeAndGoHeal() {
    src.execute(
        "CREATE TABLE u LIKE t; INSERT INTO u VALUES (0, 'exchanged'); ALTER TABLE t PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (3), PARTITION high VALUES LESS THAN MAXVALUE)");
    host().run();
    src.execute("ALTER TABLE t EXCHANGE PARTITION low WITH TABLE u");
    assertHeals("partitions");
  }

  @Test
  public void xaTransactionArrivesWithItsCommit() {
    host().run();
    src.execute(
        "XA START 'a'; DELETE FROM t WHERE id = 1; XA END 'a'; XA PREPARE 'a'; XA COMMIT 'a'");
    assertThat(follow()).isEqualTo("read=0 deleted=1");
    src.execute("XA START 'b'; DELETE FROM t WHERE id = 2; XA END 'b'; XA PREPARE 'b'");
    try {
      assertThat(follow()).isEqualTo("read=1 unchanged=1");
    } finally {
      src.execute("XA COMMIT 'b'");
    }
    assertHeals("XA");
  }

  @Test
  public void commitThatIsInTheLogAndNotVisibleIsNotPassed() {
    host().run();
    src.execute(
        TestMySql.isMariaDb()
            ? "SET GLOBAL rpl_semi_sync_master_wait_point = AFTER_SYNC, GLOBAL rpl_semi_sync_master_timeout = 2000, GLOBAL rpl_semi_sync_master_enabled = ON"
            : "SET GLOBAL sync_binlog = 1, GLOBAL binlog_group_commit_sync_delay = 1000000");
    List<String> before = src.rows("SHOW BINARY LOGS");
    Future<?> commit =
        Waiting.meanwhile(
            Executors.callable(() -> src.execute("UPDATE t SET v = 'waits' WHERE id = 1")));
    Waiting.until("it is in the log", () -> !src.rows("SHOW BINARY LOGS").equals(before));
    follow();
    Waiting.result(commit);
    src.execute(
        TestMySql.isMariaDb()
            ? "SET GLOBAL rpl_semi_sync_master_enabled = OFF"
            : "SET GLOBAL sync_binlog = 0, GLOBAL binlog_group_commit_sync_delay = 0");
    follow();
    assertEqual();
  }

  @Test
  public void databaseThatTheLogLeavesOutIsCompared() {
    src = TestMySql.freshWithRowLog("unlogged");
    src = new Db("src", src.opener());
    src.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
    host().run();
    src.execute("UPDATE t SET id = 2");
    assertThat(said(host().run())).contains("leaves out its database");
    assertEqual();
  }

  @Test
  public void serverAndUserAreToldWhatToChange() {
    src.execute("SET GLOBAL binlog_format = MIXED");
    Throwable mixed = catchThrowable(() -> host().run());
    src.execute("SET GLOBAL binlog_format = ROW");
    assertThat(mixed).hasMessageEndingWith("\nbinlog_format=ROW");
    String secret = "s3cret-Kelle";
    src.execute(
        "DROP USER IF EXISTS follower@localhost; CREATE USER follower@localhost IDENTIFIED BY '"
            + secret
            + "'; GRANT SELECT ON src.* TO follower@localhost");
    String url = MySqlServer.url(TestMySql.rowLogging().port(), "src").replace("?user=root", "");
    Function<String, MemoryHost> knowing =
        password -> {
          MemoryHost host = host();
          host.connections.set(
              0,
              new Connector() {
                @Override
                public String name() {
                  return "src";
                }

                @Override
                public Connection open() throws SQLException {
                  return DriverManager.getConnection(url, "follower", secret);
                }

                @Override
                public Optional<String> password() {
                  return Optional.of(password);
                }
              });
          return host;
        };
    String grant = catchThrowable(() -> knowing.apply(secret).run()).getMessage();
    src.execute(grant.substring(grant.indexOf("GRANT")));
    assertThatThrownBy(() -> knowing.apply("outdated").run())
        .hasMessageContaining("has refused its binary log")
        .hasMessageNotContaining("outdated");
    knowing.apply(secret).run();
    src.execute("DELETE FROM t WHERE id = 1");
    assertThat(said(knowing.apply(secret).run())).doesNotContain(COMPARED, secret);
    assertEqual();
  }
}
