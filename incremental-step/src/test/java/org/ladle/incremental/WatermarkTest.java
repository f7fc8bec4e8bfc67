package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.Before;
import org.junit.Test;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestConnector;
import org.ladle.database.type.ColumnType;
import org.ladle.incremental.plan.WatermarkScale;

public class WatermarkTest extends LoaderTestBase {
  @Before
  public void createTables() {
    both(T);
  }

  @Test
  public void emptyTargetLoadsEverything() {
    source("INSERT INTO t VALUES (1, 'a', '10:00'), (2, 'b', '09:00'), (3, 'c', NULL)");
    Summary first = load();
    assertThat(t()).containsExactly("1|a|10:00", "2|b|09:00", "3|c|null");
    assertThat(first.counts()).isEqualTo("inserted=3");
    assertThat(first.text("watermark_from")).isNull();
    assertThat(first.text("strategy")).isEqualTo("direct");
  }

  @Test
  public void rowsAtTheWatermarkAreLoaded() {
    source("INSERT INTO t VALUES (1, 'a', '10:00')");
    load();
    source("INSERT INTO t VALUES (2, 'b', '10:00'); UPDATE t SET v = 'a2' WHERE id = 1");
    assertThat(load().counts()).isEqualTo("inserted=1 updated=1");
    assertThat(t()).containsExactly("1|a2|10:00", "2|b|10:00");
    assertIdle("t");
  }

  @Test
  public void onlyRowsFromTheWatermarkOnAreRead() {
    source("INSERT INTO t VALUES (1, 'a', '08:00'), (2, 'b', '09:00'), (3, 'c', '10:00')");
    Summary first = load();
    source("INSERT INTO t VALUES (4, 'd', '11:00')");
    Summary second = load();
    assertThat(second.counts()).isEqualTo("inserted=1 unchanged=1");
    assertThat(second.text("watermark_from"))
        .isEqualTo(first.text("watermark_to"))
        .startsWith("2024-05-01 09:4");
    assertThat(target("SELECT status, inserted, format_version FROM ladle_runs ORDER BY run_id"))
        .containsExactly("loaded|3|2", "loaded|1|2");
  }

  @Test
  public void rowCommittedLateIsLoadedByTheNextRun() throws Exception {
    source("INSERT INTO t VALUES (0, 'old', '10:00')");
    load();
    try (Connection early = SRC.open()) {
      early.setAutoCommit(false);
      // The stamp takes up the fixed part of the reach, so only the measured part can cover it.
      early
          .createStatement()
          .execute(
              "INSERT INTO t VALUES (1, 'early', now() AT TIME ZONE 'UTC' - interval '15 minutes')");
      source("SELECT pg_sleep(0.5)");
      source("INSERT INTO t VALUES (2, 'later', clock_timestamp())");
      assertThat(load().get("inserted")).isEqualTo(1);
      early.commit();
    }
    load();
    assertThat(target("SELECT v FROM t ORDER BY id")).containsExactly("old", "early", "later");
  }

  @Test
  public void rowStampedBeforeItsTransactionBeganIsLoaded() {
    source("INSERT INTO t VALUES (0, 'old', '01:00'), (1, 'a', '10:00')");
    load();
    source("INSERT INTO t VALUES (2, 'b', '09:59:55'), (3, 'c', '09:45')");
    assertThat(load().get("inserted")).isEqualTo(2);
  }

  @Test
  public void microsecondsAreExact() {
    source("INSERT INTO t VALUES (1, 'a', '10:00:00.123456')");
    load("look_back=0");
    source("INSERT INTO t VALUES (2, 'b', '10:00:00.123457')");
    assertThat(load("look_back=0").text("watermark_to")).isEqualTo("2024-05-01 10:00:00.123457");
    assertThat(t()).containsExactly("1|a|10:00:00.123456", "2|b|10:00:00.123457");
  }

  @Test
  public void theJvmsZoneChangesNothing() {
    for (String type : List.of("timestamp", "timestamptz")) {
      both("TRUNCATE t; ALTER TABLE t ALTER ts TYPE " + type);
      int id = 0;
      for (String zone : List.of("UTC", "Europe/Berlin", "America/Chicago")) {
        jvmZone(zone);
        id++;
        source("INSERT INTO t VALUES (" + id + ", 'v', '10:" + id + "0')");
        assertThat(load().get("changed")).isEqualTo(1);
        assertMirrored("SELECT id, ts::text FROM t ORDER BY 1");
      }
    }
  }

  @Test
  public void timeInTheJvmsGapStays() {
    jvmZone("Europe/Berlin");
    source("INSERT INTO t VALUES (1, 'a', '2024-03-31 02:30')");
    load();
    source("UPDATE t SET v = 'b'");
    load();
    assertThat(target("SELECT v, ts::text FROM t")).containsExactly("b|2024-03-31 02:30:00");
  }

  @Test
  public void nullTimestampAddedLaterIsLoaded() {
    source("INSERT INTO t VALUES (1, 'a', '10:00')");
    load();
    source("INSERT INTO t VALUES (2, 'b', NULL)");
    assertThatThrownBy(() -> load("null_timestamps=fail"))
        .hasMessageContainingAll("id=2", "NULL timestamps");
    load();
    assertThat(t()).containsExactly("1|a|10:00", "2|b|null");
    assertIdle("t");
  }

  @Test
  public void futureRowDoesNotHideLaterOnes() {
    for (String odd : List.of("2204-01-01 00:00:00", "infinity")) {
      both("TRUNCATE t");
      source(
          "INSERT INTO t VALUES (1, 'a', '10:00'), (2, 'odd', '"
              + odd
              + "'), (4, 'old', '-infinity')");
      assertThat(load().host().warnings).singleElement().asString().contains("id=2, ts=" + odd);
      source("INSERT INTO t VALUES (3, 'new', now())");
      assertThat(load().get("inserted")).isEqualTo(1);
      assertMirrored("SELECT * FROM t ORDER BY 1");
    }
  }

  @Test
  public void uniqueTableWinsWithALowerTimestamp() {
    source("INSERT INTO t VALUES (1, 'a', '10:00')");
    load("look_back=600");
    source("UPDATE t SET v = 'b', ts = '09:55'");
    load("look_back=600");
    assertThat(t()).containsExactly("1|b|09:55");
  }

  @Test
  public void targetThatHasLostRowsHeals() {
    source("INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '08:00'), (3, 'c', '10:00')");
    load();
    DWH.execute("DELETE FROM t WHERE id > 1");
    assertThat(load().get("inserted")).isEqualTo(2);
    DWH.execute("TRUNCATE t");
    assertThat(load().get("inserted")).isEqualTo(3);
  }

  @Test
  public void firstRunReadsEverythingWhateverOthersHavePutIntoTheTarget() {
    source("INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '10:00'), (3, 'c', '09:50')");
    DWH.execute("INSERT INTO t VALUES (2, 'b', '2024-05-01 10:00')");
    assertThat(load().text("watermark_from")).isNull();
    assertThat(t()).containsExactly("1|a|06:00", "2|b|10:00", "3|c|09:50");
  }

  @Test
  public void changedFilterOrFieldsReadEverythingAgain() {
    source("INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '10:00')");
    String omit = rows("fields", "field", "name=v;on_change=omit");
    load("source_filter=id > 1 -- recent", omit);
    assertThat(load(omit).counts()).isEqualTo("inserted=1 unchanged=1");
    assertThat(load().counts()).isEqualTo("updated=2");
  }

  @Test
  public void scopesHaveAWatermarkEach() {
    source("INSERT INTO t VALUES (1, 'eu', '10:00'), (2, 'us', '06:00'), (5, 'us', '02:00')");
    String[] eu = {"source_filter=v = 'eu'", "target_filter=v = 'eu'"};
    String[] us = {"source_filter=v = 'us'", "target_filter=t.v = 'us'", "audit=off"};
    load(eu);
    load(us);
    source("INSERT INTO t VALUES (3, 'us', '07:00'), (4, 'us', '01:00')");
    assertThat(load(eu).get("changed")).isZero();
    assertThat(load(us).counts()).isEqualTo("inserted=1 unchanged=1");
  }

  @Test
  public void raisedLookBackActsAtOnce() {
    source("INSERT INTO t VALUES (0, 'old', '01:00'), (1, 'a', '10:00')");
    load("look_back=0");
    source("INSERT INTO t VALUES (2, 'b', '09:30')");
    assertThat(load("look_back=0", "audit=off").get("inserted")).isZero();
    assertThat(load("look_back=3600", "audit=off").get("inserted")).isEqualTo(1);
  }

  @Test
  public void roleThatCannotSeeOtherSessionsLooksBackFifteenMinutes() {
    source(
        "INSERT INTO t VALUES (1, 'a', '10:00'); CREATE ROLE reader LOGIN; GRANT USAGE ON SCHEMA public TO reader; GRANT SELECT ON t TO reader");
    MemoryHost host = loader();
    host.connections.set(0, new TestConnector("src", () -> SRC.openAs("reader")));
    assertThat(summary(host.run()).text("watermark_to")).startsWith("2024-05-01 09:44");
    assertThat(host.log)
        .anyMatch(line -> line.contains("15 minutes") && line.contains("pg_read_all_stats"));
  }

  @Test
  public void preparedTransactionIsLoadedOnceItCommits() {
    source(
        "BEGIN; INSERT INTO t VALUES (1, 'early', now() - interval '1 minute'); PREPARE TRANSACTION 'p'");
    source("INSERT INTO t VALUES (2, 'later', now())");
    List<String> log = load().host().log;
    source("COMMIT PREPARED 'p'");
    assertThat(log).anyMatch(line -> line.contains("prepared transactions"));
    assertThat(load().get("inserted")).isEqualTo(1);
  }

  @Test
  public void dateWatermarkReachesBackToYesterday() {
    both("ALTER TABLE t ALTER ts TYPE date");
    source("INSERT INTO t VALUES (1, 'a', '2024-05-01'), (2, 'b', '2024-04-01')");
    assertThat(load().text("watermark_to")).isEqualTo("2024-04-30");
    source("INSERT INTO t VALUES (3, 'c', '2024-04-30')");
    assertThat(load().counts()).isEqualTo("inserted=1 unchanged=1");
  }

  @Test
  public void reachCoversClocksThatArePutBack() {
    WatermarkScale berlin = new WatermarkScale(ColumnType.TIMESTAMP, ZoneId.of("Europe/Berlin"));
    Instant tenToThree = Instant.parse("2024-10-27T00:50:00Z");
    assertThat(reach(berlin, tenToThree)).isEqualTo(TimeUnit.MINUTES.toMicros(50));
    assertThat(
            reach(
                new WatermarkScale(ColumnType.TIMESTAMPTZ, ZoneId.of("Europe/Berlin")), tenToThree))
        .isZero();
  }

  private static long reach(WatermarkScale scale, Instant now) {
    return scale.at(now) - scale.behind(scale.at(now), now, now);
  }

  @Test
  public void stagingRowIdAsWatermarkFindsLateDeliveries() {
    source(
        "DROP TABLE t; CREATE TABLE t (row_id serial PRIMARY KEY, id int, v text, ts timestamp)");
    String[] settings = {keys("id"), "watermark_field=row_id", "look_back=0", "audit=off"};
    source("INSERT INTO t (id, v, ts) VALUES (1, 'z', '10:00'), (1, 'a', '10:00')");
    assertThat(load(settings).text("watermark_to")).isEqualTo("2");
    assertIdle("t", settings);
    source("INSERT INTO t (id, v, ts) VALUES (1, 'late', '08:00'), (2, 'b', '07:00')");
    assertThat(load(settings).counts()).isEqualTo("inserted=1 unchanged=1 stale=1");
    assertThat(t()).containsExactly("1|a|10:00", "2|b|07:00");
  }

  @Test
  public void tieBreakerThatIsNotLoadedHoldsAcrossRuns() {
    source("DROP TABLE t; CREATE TABLE t (row_id serial, id int, v text, ts timestamp, rank int)");
    String[] settings = {
      keys("id"),
      "watermark_field=row_id",
      "look_back=0",
      rows("tie_breakers", "field", "name=rank")
    };
    source(
        "INSERT INTO t (id, v, ts, rank) VALUES (1, 'best', '10:00', 9), (1, 'worse', '10:00', 1)");
    load(settings);
    assertIdle("t", settings);
    assertThat(t()).containsExactly("1|best|10:00");
  }

  @Test
  public void reloadedPeriodWinsDeletesNothingAndLeavesTheWatermark() {
    source(
        "INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '07:00'), (3, 'c', '08:00'), (4, 'd', '10:00')");
    String watermark = load(DELETING).text("watermark_to");
    source("UPDATE t SET v = upper(v); DELETE FROM t WHERE id = 4");
    Summary reload = load(DELETING, "read_from=2024-05-01 07:00", "read_to=2024-05-01 08:00");
    assertThat(t()).containsExactly("1|a|06:00", "2|B|07:00", "3|c|08:00", "4|d|10:00");
    assertThat(reload.text("watermark_to")).isEqualTo(watermark);
    assertThat(load(DELETING).text("watermark_from")).isEqualTo(watermark);
  }

  @Test
  public void reloadIntoAnEmptyTargetDoesNotHideOlderRows() {
    source("INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '10:00')");
    load("read_from=2024-05-01 09:00");
    assertThat(load().get("inserted")).isEqualTo(1);
  }

  @Test
  public void reloadOfAStagingPeriodBringsNoOldVersionBack() {
    source(
        "ALTER TABLE t DROP CONSTRAINT t_pkey; INSERT INTO t VALUES (1, 'old', '06:00'), (1, 'new', '10:00')");
    load();
    load("read_to=2024-05-01 07:00");
    assertThat(t()).containsExactly("1|new|10:00");
  }

  @Test
  public void compareFindsEveryDifferenceAndKeepsTheWatermark() {
    source("INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '10:00')");
    load();
    source("UPDATE t SET v = 'drift', ts = '05:00' WHERE id = 1");
    Summary blind = load("audit=off");
    assertThat(blind.get("changed")).isZero();
    String watermark = blind.text("watermark_to");
    assertThat(load("detect=compare").counts()).isEqualTo("updated=1 unchanged=1");
    assertThat(load().text("watermark_from")).isEqualTo(watermark);
    assertIdle("t", "detect=compare", "timestamp_field=");
  }

  @Test
  public void chunkedLoadResumesAndKeepsItsFirstWatermark() {
    source(
        "INSERT INTO t SELECT g, 'v', timestamp '10:00' + g * interval '1 minute' FROM generate_series(1, 10) g");
    DWH.execute("ALTER TABLE t ADD CONSTRAINT early CHECK (id < 8)");
    assertThatThrownBy(() -> load("chunk_rows=3")).hasMessageContaining("id=8");
    assertThat(t()).hasSize(6);
    DWH.execute("ALTER TABLE t DROP CONSTRAINT early");
    source(
        "UPDATE t SET v = 'changed', ts = '11:00' WHERE id = 1; UPDATE t SET ts = '12:00' WHERE id = 10");
    Summary resumed = load("chunk_rows=3");
    assertThat(resumed.counts()).isEqualTo("inserted=4");
    assertThat(resumed.text("strategy")).isEqualTo("chunks");
    assertThat(resumed.text("watermark_to")).startsWith("2024-05-01 09:5");
    assertThat(load("chunk_rows=3").get("updated")).isEqualTo(1);
    assertMirrored("SELECT * FROM t ORDER BY 1");
  }

  @Test
  public void unfinishedChunksAreCompletedByARunWithoutChunks() {
    source("INSERT INTO t VALUES (1, 'a', '10:00'), (2, NULL, '06:00')");
    DWH.execute("ALTER TABLE t ALTER v SET NOT NULL");
    assertThatThrownBy(() -> load("chunk_rows=1")).hasMessageContaining("id=2");
    source("UPDATE t SET v = 'b' WHERE id = 2");
    load();
    assertMirrored("SELECT * FROM t ORDER BY 1");
  }
}
