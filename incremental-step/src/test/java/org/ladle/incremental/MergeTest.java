package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ladle.core.testing.MemoryHost.row;

import java.util.List;
import java.util.Optional;
import org.junit.Test;
import org.ladle.core.row.RowLayout;
import org.ladle.core.testing.MemoryHost;

public class MergeTest extends LoaderTestBase {
  private static final String BY_ID = keys("id");

  @Test
  public void scenariosWriteOnlyTheirKindOfChange() {
    both(T);
    source("INSERT INTO t VALUES (1, 'new', '11:00'), (2, 'b', '11:00')");
    String reset = "TRUNCATE t; INSERT INTO t VALUES (1, 'a', '2024-05-01 10:00')";
    DWH.execute(reset);
    assertThat(load("scenario=insert_only").counts()).isEqualTo("inserted=1 unchanged=1");
    assertThat(t()).containsExactly("1|a|10:00", "2|b|11:00");
    DWH.execute(reset);
    assertThat(load("scenario=update_only").counts()).isEqualTo("updated=1 unchanged=1");
    assertThat(t()).containsExactly("1|new|11:00");
  }

  @Test
  public void nullInTheKeyEqualsNull() {
    both("CREATE TABLE t (a text, b int, v text, ts timestamp)");
    source("INSERT INTO t VALUES ('x', NULL, 'old', '10:00'), ('x', 1, 'other', '10:00')");
    load(keys("a, b"));
    source("UPDATE t SET v = 'new', ts = '11:00' WHERE b IS NULL");
    assertThat(load(keys("a, b")).counts()).isEqualTo("updated=1 unchanged=1");
    assertThat(t()).containsExactly("x|1|other|10:00", "x|null|new|11:00");
  }

  /** Compared pair by pair, these rows would take hours; the limit only keeps that from hanging. */
  @Test(timeout = 600_000)
  public void largeTablesWithNullKeysAndStaleStatisticsAreNotComparedPairByPair() {
    both(
        "CREATE TABLE t (a int, b int, v text, ts timestamp); INSERT INTO t VALUES (0, 0); ANALYZE t");
    source("INSERT INTO t SELECT g, NULL, 'old', '10:00' FROM generate_series(1, 100000) g");
    String[] settings = {keys("a, b"), DELETING, "target_filter=v IS DISTINCT FROM 'x'"};
    load(settings);
    source("UPDATE t SET v = 'new' WHERE a % 2 = 1; DELETE FROM t WHERE a % 10 = 2");
    assertThat(load(settings).counts()).isEqualTo("updated=50000 unchanged=40001 deleted=10000");
  }

  @Test
  public void olderRowFromAStreamNeverOverwrites() {
    for (String index : List.of("PRIMARY KEY", "")) {
      DWH.execute(
          "DROP TABLE IF EXISTS t; CREATE TABLE t (id int " + index + ", v text, ts timestamp)");
      Object[] newer = row(7L, "b", at("11:00"));
      Object[] older = row(7L, "a", at("10:00"));
      assertThat(summary(streamLoader(BY_ID).feed(T_LAYOUT, newer, older).run()).counts())
          .isEqualTo("inserted=1 stale=1");
      assertThat(summary(streamLoader(BY_ID).feed(T_LAYOUT, older).run()).counts())
          .isEqualTo("stale=1");
      assertThat(t()).containsExactly("7|b|11:00");
    }
  }

  @Test
  public void olderRowFromAStagingTableNeverOverwrites() {
    source("CREATE TABLE t (id int, v text, ts timestamp)");
    for (String index : List.of("PRIMARY KEY", "")) {
      DWH.execute(
          "DROP TABLE IF EXISTS t; CREATE TABLE t (id int " + index + ", v text, ts timestamp)");
      source("TRUNCATE t; INSERT INTO t VALUES (7, 'b', '11:00'), (7, 'a', '10:00')");
      assertThat(load(BY_ID, "look_back=7200").counts()).isEqualTo("inserted=1 stale=1");
      source("DELETE FROM t WHERE v = 'b'");
      assertThat(load(BY_ID, "look_back=7200").counts()).isEqualTo("stale=1");
      assertThat(t()).containsExactly("7|b|11:00");
    }
  }

  @Test
  public void tieBreakersDecideWithinARunAndAcrossRuns() {
    DWH.execute(T);
    String lowest = rows("tie_breakers", "field", "name=v;keep=lowest");
    streamLoader(lowest).feed(T_LAYOUT, row(1L, "a", at("10:00")), row(1L, "B", at("10:00"))).run();
    assertThat(
            summary(streamLoader(lowest).feed(T_LAYOUT, row(1L, "a", at("10:00"))).run()).counts())
        .isEqualTo("stale=1");
    assertThat(t()).containsExactly("1|B|10:00");
  }

  @Test
  public void fullTieResolvesTheSameInAnyOrder() {
    DWH.execute(T);
    Object[] a = row(1L, "a", at("10:00"));
    Object[] b = row(1L, "b", at("10:00"));
    streamLoader().feed(T_LAYOUT, a, b).run();
    assertThat(summary(streamLoader().feed(T_LAYOUT, b, a).run()).get("changed")).isZero();
  }

  @Test
  public void querySourceIsFilteredAndLoaded() {
    both(T);
    source("INSERT INTO t VALUES (1, 'a', '10:00'), (2, 'b', '10:00')");
    load(
        "source_kind=query",
        "source_table=",
        "source_query=SELECT id, upper(v) || '?' AS \"V\", ts FROM t; ",
        "source_filter=id < 2");
    assertThat(t()).containsExactly("1|A?|10:00");
  }

  @Test
  public void fieldsAreMappedKeptAndOmitted() {
    source("CREATE TABLE t (id int PRIMARY KEY, name text, first text, secret text, ts timestamp)");
    DWH.execute(
        "CREATE TABLE t (\"ID\" int, label text, first text, ts timestamp, note text DEFAULT 'n')");
    String fields =
        rows(
            "fields",
            "field",
            "name=name;column=label",
            "name=first;on_change=keep",
            "name=secret;on_change=omit");
    source("INSERT INTO t VALUES (1, 'a', 'a', 's', '10:00')");
    load(fields);
    source("UPDATE t SET first = 'b'");
    assertIdle("t", fields);
    source("UPDATE t SET name = 'b', ts = '11:00'");
    load(fields);
    assertThat(t()).containsExactly("1|b|a|11:00|n");
  }

  @Test
  public void newFieldsFailOrAreIgnoredOrAdded() {
    both(T);
    source("INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '10:00')");
    load();
    source("ALTER TABLE t ADD extra numeric(5, 2) DEFAULT 1.5");
    assertThatThrownBy(LoaderTestBase::load).hasMessageContainingAll("(new_fields)", "\"extra\"");
    assertIdle("t", "new_fields=ignore");
    assertThat(load("new_fields=add", "dry_run=Y").get("updated")).isEqualTo(2);
    assertThat(t()).containsExactly("1|a|06:00", "2|b|10:00");
    load("new_fields=add");
    assertThat(t()).containsExactly("1|a|06:00|1.50", "2|b|10:00|1.50");
    assertThat(load("new_fields=add").counts()).isEqualTo("unchanged=1");
  }

  @Test
  public void addedColumnIsFilledInOldRowsOfATargetThatOthersLoaded() {
    both(T + "; INSERT INTO t VALUES (1, 'a', '2024-01-01'), (2, 'b', '2024-05-01')");
    DWH.execute("ALTER TABLE t DROP v");
    assertThat(load("new_fields=add").counts()).isEqualTo("updated=2");
  }

  @Test
  public void keysThatBecomeOneInTheTargetsTypeFail() {
    source(
        "CREATE TABLE t (id text PRIMARY KEY, v text, ts timestamp); INSERT INTO t VALUES ('1', 'a', NULL), ('01', 'b', NULL)");
    DWH.execute(T);
    assertThatThrownBy(LoaderTestBase::load)
        .hasMessageContainingAll("id=1", "one row would be lost");
  }

  @Test
  public void createdTableHasTheKeyAndATimestampIndex() {
    source(
        "CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN code AS varchar(3); CREATE TABLE t (id int PRIMARY KEY, m mood, c code, ts timestamptz(3))");
    source("INSERT INTO t VALUES (1, 'ok', 'abc', '10:00')");
    load("create_table=Y");
    assertThat(
            DWH.rows(
                "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 ORDER BY attnum"))
        .containsExactly("integer", "text", "character varying(3)", "timestamp(3) with time zone");
    assertThat(DWH.rows("SELECT indexname FROM pg_indexes WHERE tablename = 't' ORDER BY 1"))
        .containsExactly("t_pkey", "t_ts_idx");
    assertThat(load("create_table=Y").text("watermark_from")).isNotNull();
    assertIdle("t", "create_table=Y");
  }

  @Test
  public void dryRunAndPreviewCountAndLeaveNothing() {
    source(T + "; INSERT INTO t VALUES (1, 'a', '10:00')");
    MemoryHost preview = loader("create_table=Y");
    preview.preview = true;
    for (Summary run : List.of(load("create_table=Y", "dry_run=Y"), summary(preview.run()))) {
      assertThat(run.counts() + " " + run.text("strategy")).isEqualTo("inserted=1 dry_run");
    }
    assertThat(DWH.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).isEmpty();
  }

  @Test
  public void changesListEachChangedKey() {
    both(T);
    source("INSERT INTO t VALUES (1, 'a', '10:00'), (2, 'b', '10:00'), (3, 'c', '10:00')");
    load();
    source(
        "UPDATE t SET v = 'x' WHERE id = 1; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (4, 'd', '10:00')");
    MemoryHost host = loader(DELETING, "output=changes");
    assertThat(new LoaderStep().output(host, RowLayout.EMPTY, Optional.empty()))
        .hasToString("[id INTEGER, change STRING]");
    assertThat(host.run().emitted)
        .containsExactly(row(1L, "update"), row(2L, "delete"), row(4L, "insert"));
    assertThat(host.emittedLayout).hasToString("[id INTEGER, change STRING]");
  }

  @Test
  public void awkwardNamesStayText() {
    both(
        "DROP SCHEMA IF EXISTS \"Sales\" CASCADE; CREATE SCHEMA \"Sales\"; CREATE TABLE \"Sales\".\"or\"\"der?;%s\" (\"Id\" int PRIMARY KEY, \"end'\\\" text NOT NULL, \"updateDate\" timestamp, found int, c1 int)");
    String table = "\"Sales\".\"or\"\"der?;%s\"";
    String[] settings = {
      "source_schema=sales",
      "schema=Sales",
      "source_table=or\"der?;%s",
      "table=or\"der?;%s",
      "timestamp_field=updatedate",
      DELETING
    };
    source("INSERT INTO " + table + " VALUES (1, '''; ${x}', '10:00'), (2, 'b', '10:00')");
    load(settings);
    source("UPDATE " + table + " SET c1 = 5; DELETE FROM " + table + " WHERE \"Id\" = 2");
    assertThat(load(settings).counts()).isEqualTo("updated=1 deleted=1");
    assertMirrored("SELECT * FROM " + table);
  }

  @Test
  public void identityKeepsTheSourcesIdAndGeneratedIsLeftAlone() {
    both(
        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v text, ts timestamp, size int GENERATED ALWAYS AS (length(v)) STORED)");
    source("INSERT INTO t (id, v, ts) OVERRIDING SYSTEM VALUE VALUES (50, 'a', '10:00')");
    load();
    source(
        "UPDATE t SET v = 'abc'; INSERT INTO t (id, v, ts) OVERRIDING SYSTEM VALUE VALUES (60, 'bb', '10:00')");
    load();
    assertThat(t()).containsExactly("50|abc|10:00|3", "60|bb|10:00|2");
  }

  @Test
  public void rebuildKeepsKeysGrantsIndexesAndViews() {
    source(T + "; INSERT INTO t SELECT g, 'a', '10:00' FROM generate_series(1, 10) g");
    DWH.execute(
        "CREATE TABLE t (sk serial PRIMARY KEY, id int UNIQUE, v text, ts timestamp); CREATE VIEW seen AS SELECT * FROM t; GRANT SELECT ON t TO PUBLIC");
    String[] settings = {DELETING, "surrogate_column=sk", "rebuild_percent=50"};
    load(settings);
    List<String> numbers = DWH.rows("SELECT sk, id FROM t WHERE id > 1 ORDER BY id");
    source("UPDATE t SET v = 'b' WHERE id <= 5");
    assertThat(load(settings).text("strategy")).isEqualTo("merge");
    source(
        "UPDATE t SET v = 'c' WHERE id <= 8; DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (11, 'n', '10:00')");
    Summary rebuilt = load(settings);
    assertThat(rebuilt.counts() + " " + rebuilt.text("strategy"))
        .isEqualTo("inserted=1 updated=7 unchanged=2 deleted=1 rebuild");
    assertMirrored("SELECT id, v, ts FROM t ORDER BY 1");
    assertThat(DWH.rows("SELECT sk, id FROM seen WHERE id < 11 ORDER BY id")).isEqualTo(numbers);
    assertThat(
            DWH.value(
                "SELECT has_table_privilege('public', 't', 'SELECT'), count(*) FROM pg_indexes WHERE tablename = 't'"))
        .isEqualTo("t|2");
  }

  @Test
  public void rebuildGivesWayToForeignKeysAndSaysSo() {
    both(T + "; INSERT INTO t VALUES (1, 'a', '2024-05-01')");
    DWH.execute("CREATE TABLE fact (id int REFERENCES t); INSERT INTO fact VALUES (1)");
    source("UPDATE t SET v = 'b'");
    Summary run = load("rebuild_percent=0");
    assertThat(run.text("strategy")).isEqualTo("merge");
    assertThat(run.host().log).anyMatch(line -> line.contains("foreign keys point at the table"));
  }
}
