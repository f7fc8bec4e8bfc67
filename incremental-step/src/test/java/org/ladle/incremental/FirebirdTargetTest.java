package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ladle.core.testing.MemoryHost.row;

import java.sql.Timestamp;
import java.util.List;
import java.util.Locale;
import org.junit.Test;
import org.ladle.core.row.RowLayout;
import org.ladle.core.testing.MemoryHost;
import org.ladle.core.testing.TextFields;
import org.ladle.database.TestFirebird;

public class FirebirdTargetTest extends TargetContract {
  private static final String BLOB = "blob sub_type text";
  private static final String ROUNDING = "inexact=round";

  @Override
  Db newTarget() {
    return FirebirdWords.at("dwh", TestFirebird.fresh());
  }

  @Override
  String time() {
    return "timestamp";
  }

  @Override
  String keyText() {
    return "varchar(400)";
  }

  @Override
  String durableUrl() {
    return TestFirebird.fresh();
  }

  @Override
  String kept(String name) {
    return name.toUpperCase(Locale.ROOT);
  }

  /** Each of its many sorts takes time for a column's whole width, so the table is a narrow one. */
  @Override
  @Test(timeout = 600_000)
  public void largeHistoryTakesNewAndLateVersions() {
    create(
        "sk serial PRIMARY KEY, id int, v varchar(1), valid_from timestamp, valid_to timestamp, version int, latest boolean, UNIQUE (id, valid_from)");
    super.largeHistoryTakesNewAndLateVersions();
  }

  // Times come in ten-thousandths of a second, and in no other step.

  @Override
  String tickZeros() {
    return "000";
  }

  @Override
  @Test
  public void commonTypesComeBackAsTheyWent() {
    String columns =
        "(id int PRIMARY KEY, n numeric(30, 5), m numeric(18, 2), d float8, f float4, b bytea, day date, clock time, u uuid, big bigint, ts timestamp)";
    source("DROP TABLE t; CREATE TABLE t " + columns + "; CREATE TABLE back " + columns);
    SRC.execute(
        "INSERT INTO t VALUES (1, 1234567890123.12345, -9999999999999999.99, 0.1::float8 + 0.2::float8, 1.2345678, '\\x00ff27', '1500-03-01', '23:59:59.9999',"
            + " md5('a')::uuid, -9223372036854775808, '2024-03-31 02:30:00.0001'); INSERT INTO t (id) VALUES (2)");
    jvmZone("Europe/Berlin");
    run("create_table=Y");
    assertThat(run().get("changed")).isZero();
    run("source_connection=dwh", "connection=src", "table=back");
    assertThat(SRC.rows("SELECT back::text FROM back ORDER BY id"))
        .isEqualTo(SRC.rows("SELECT t::text FROM t ORDER BY id"));
    source("UPDATE t SET d = 'NaN' WHERE id = 2");
    assertThatThrownBy(this::run).hasMessageContainingAll("id=2", "NaN");
    source("UPDATE t SET d = 0, n = 1e20 WHERE id = 2");
    assertThatThrownBy(this::run).hasMessageContainingAll("id=2", "Column \"N\"");
  }

  @Override
  @Test
  public void finerValuesAreRefusedUntilRoundingIsChosen() {
    source(
        "DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY, v numeric, day timestamp, clock time, ts timestamp); INSERT INTO t VALUES"
            + " (1, 1.005, '18:30', '9:59:58.99995', '09:59:59.999951'), (2, -1.005, '23:59:59.999', time'0:00' - interval '1 us', '9999-12-31 23:59:59.999999')");
    create("id int PRIMARY KEY, v numeric(10,2), day date, clock time");
    assertThatThrownBy(this::run).hasMessageContaining("to \"Round them\"");
    String watermark = run(ROUNDING).text("watermark_to");
    assertThat(dwh.rows("SELECT id, v, day, clock || '', ts FROM t ORDER BY id"))
        .containsExactly(
            "1|1.01|2024-05-01|09:59:59.0000|10:00",
            "2|-1.01|2024-05-01|23:59:59.9999|9999-12-31 23:59:59.9999");
    assertThat(run(ROUNDING).text("watermark_from")).isEqualTo(watermark);
    assertSettled("t", ROUNDING);
  }

  @Override
  @Test
  public void digitsPastTheMicrosecondAreCutExceptInAKey() {
    create("id int PRIMARY KEY, v text");
    Object[] fine = row(1L, "a", Timestamp.valueOf("2024-05-01 10:00:00.1234567"));
    assertThatThrownBy(() -> run(streamLoader().feed(T_LAYOUT, fine)))
        .hasMessageContainingAll("id=1", "would be rounded", "to \"Round them\"");
    run(streamLoader(ROUNDING).feed(T_LAYOUT, fine));
    assertThat(dwh.rows("SELECT ts FROM t")).containsExactly("10:00:00.1235");
    assertThatThrownBy(() -> run(streamLoader(ROUNDING, keys("ts")).feed(T_LAYOUT, fine)))
        .hasMessageContaining("would be rounded");
  }

  @Override
  @Test
  public void timeOfTheLoadDoesNotMakeARowNew() {
    source(
        "DROP TABLE t; CREATE TABLE t (v text, ts timestamp); INSERT INTO t VALUES ('a', '10:00'), ('a', '10:00')");
    String[] query = {
      "scenario=insert_only",
      "create_table=Y",
      ROUNDING,
      "source_kind=query",
      "source_table=",
      "source_query=SELECT t.*, localtimestamp AS loaded FROM t"
    };
    assertThat(run(query).counts()).isEqualTo("inserted=2");
    assertSettled("t", query);
  }

  @Test
  public void timesAndNumbersThatOnlyRankOrLookUpNeedNoWiderType() {
    source("INSERT INTO t VALUES (1, 'a', '06:00')");
    run(TYPE2);
    RowLayout layout = T_LAYOUT.plus(TextFields.of("place", "#", ".", ","));
    Timestamp fine = Timestamp.valueOf("2024-05-01 10:00:00.123456");
    String[] settings = {
      "table=sale",
      "create_table=Y",
      ROUNDING,
      keys("id"),
      rows("fields", "field", "name=id;column=nr", "name=place;on_change=omit"),
      rows("tie_breakers", "field", "name=place"),
      rows("lookups", "lookup", "field=id;table=t;match_column=id;as_of_field=ts")
    };
    run(
        streamLoader(settings)
            .feed(layout, row(1L, "ten", fine, "10"), row(1L, "nine", fine, "9")));
    assertThat(dwh.rows("SELECT s.v FROM sale s JOIN t ON t.sk = s.sk")).containsExactly("ten");
  }

  @Test
  public void zonedTimeBecomesTheSourcesWallClock() {
    source(
        "ALTER TABLE t ALTER ts TYPE timestamptz; INSERT INTO t VALUES (1, 'a', '2024-05-01 08:00+00')");
    String[] settings = with(TYPE2, "source_time_zone=Europe/Berlin");
    run(settings);
    source("UPDATE t SET v = 'b', ts = '2024-05-01 09:00+00'");
    run(settings);
    assertThat(versions("ts")).containsExactly("1|1|f|<|11:00|10:00", "1|2|t|11:00|>|11:00");
  }

  // What Firebird would do in silence.

  @Test
  public void keysThatDifferInSpacesOrByTheirCollationAreNotMerged() {
    source("INSERT INTO t VALUES (1, 'a', '10:00')");
    create("id int, v varchar(9) CHARACTER SET WIN1252 COLLATE WIN_PTBR");
    run(keys("v"));
    for (String twin : List.of("a ", "A")) {
      source("UPDATE t SET v = '" + twin + "'");
      assertThatThrownBy(() -> run(keys("v")))
          .hasMessageContainingAll("key v=" + twin, "takes for the same");
    }
  }

  @Test
  public void eachCharacterSetTakesWhatItCanHoldAndEveryChangeOfIt() {
    source(
        "ALTER TABLE t ADD w text, ADD x text; INSERT INTO t VALUES (1, 'ä', '10:00', 'ä', 'ä')");
    create(
        "id int PRIMARY KEY, v varchar(9) CHARACTER SET WIN1252, w varchar(9) COLLATE UNICODE_CI_AI, x varchar(3) CHARACTER SET NONE");
    run();
    source(
        "UPDATE t SET w = 'A'; INSERT INTO t VALUES (2, '😀', '10:00', 'b', 'b'), (3, 'c', '10:00', 'c', 'ää')");
    MemoryHost host = loader();
    host.errorHop = true;
    assertThat(run(host).counts()).isEqualTo("updated=1 rejected=2");
    assertThat(dwh.rows("SELECT v, w, x FROM t")).containsExactly("ä|A|ä");
  }

  @Test
  public void connectionThatWouldLoseCharactersIsRefused() {
    dwh = Db.at("dwh", TestFirebird.fresh().replace("=UTF8", "=WIN1252"));
    assertThatThrownBy(() -> run("create_table=Y")).hasMessageContaining("encoding=UTF8");
  }

  @Test
  public void blobsRankByTheirTextAndAreNoKeys() {
    create("id int PRIMARY KEY, v " + BLOB);
    String newest = "b".repeat(40_000);
    Object[][] rows = {row(1L, "a", null), row(1L, newest, null), row(1L, "B", null)};
    run(streamLoader(rows("tie_breakers", "field", "name=v")).feed(T_LAYOUT, rows));
    assertThat(dwh.rows("SELECT v FROM t")).containsExactly(newest);
    assertThatThrownBy(() -> run(streamLoader(keys("v")).feed(T_LAYOUT, rows)))
        .hasMessageContaining("\"V\" is a blob");
  }

  @Test
  public void rowsWithoutAKeyAreToldApartByEachByteAndBit() {
    source(
        "DROP TABLE t; CREATE TABLE t (v text, w text, d float8, b bytea, ts timestamp);"
            + " INSERT INTO t VALUES (repeat('ä', 20000) || 'aq', 'ä', 0.3, '\\xff', '10:00')");
    create("v " + BLOB + ", w varchar(9) CHARACTER SET WIN1252, d double precision, b blob");
    run(DELETING);
    assertSettled("t", DELETING);
    for (String change :
        List.of("v = replace(v, 'aq', 'ba')", "d = 0.1::float8 + 0.2", "b = '\\xff00'")) {
      source("UPDATE t SET " + change);
      assertThat(run(DELETING).counts()).as(change).isEqualTo("inserted=1 deleted=1");
    }
  }

  @Test
  public void domainsPaddedBytesAndTriggersAreHeeded() {
    source(
        "ALTER TABLE t ADD b bytea; INSERT INTO t VALUES (1, 'a', '10:00', '\\xff00'), (2, 'value', '10:00', NULL), (3, 'c', '10:00', '\\xff')");
    dwh.execute("CREATE DOMAIN word varchar(9) CHECK (VALUE <> 'value')");
    create("id int PRIMARY KEY, v word, b char(2) CHARACTER SET OCTETS");
    MemoryHost host = loader();
    host.errorHop = true;
    assertThat(run(host).counts()).isEqualTo("inserted=1 rejected=2");
    dwh.execute("CREATE TRIGGER shout FOR t BEFORE UPDATE AS BEGIN new.v = upper(new.v);END");
    source("DELETE FROM t WHERE id > 1; UPDATE t SET v = 'b'");
    assertThatThrownBy(this::run).hasMessageContainingAll("\"V\"", "id=1");
    assertThat(dwh.rows("SELECT v FROM t")).containsExactly("a");
  }

  @Test
  public void keyOrRowThatIsTooWideNamesTheCure() {
    source("INSERT INTO t VALUES (1, 'a', '10:00')");
    create("id int, v varchar(8000)");
    assertThatThrownBy(() -> run(keys("v"))).hasMessageContaining("larger page size");
    dwh.execute("ALTER TABLE t ADD w varchar(8000), ADD x varchar(1000) CHARACTER SET WIN1252");
    source("ALTER TABLE t ADD w text, ADD x text");
    assertThatThrownBy(this::run).hasMessageContaining("or as blobs");
  }

  @Test
  public void twoTablesShareASequence() {
    source("INSERT INTO t VALUES (1, 'a', '10:00')");
    for (String table : List.of("table=t", "table=u")) {
      run("create_table=Y", "surrogate_column=sk", "surrogate_sequence=numbers", table);
    }
    assertThat(dwh.rows("SELECT t.sk, u.sk FROM t JOIN u ON u.id = t.id")).containsExactly("1|2");
  }

  @Test
  public void userWithTheRightsToCreateLoads() {
    String url = TestFirebird.fresh();
    Db.at("dwh", url)
        .execute(
            "CREATE OR ALTER USER loader PASSWORD 'secret'; GRANT CREATE TABLE TO loader; GRANT CREATE FUNCTION TO loader;"
                + " CREATE TABLE t (id int GENERATED BY DEFAULT AS IDENTITY, v varchar(9), ts timestamp); GRANT ALL ON t TO loader");
    dwh = Db.at("dwh", url.replaceFirst("sysdba&password=\\w+", "loader&password=secret"));
    source("ALTER TABLE t DROP CONSTRAINT t_pkey; INSERT INTO t VALUES (1, 'a', '10:00')");
    assertThat(run(DELETING).counts()).isEqualTo("inserted=1");
    assertThat(dwh.tables()).noneMatch(name -> name.startsWith("LADLE_W_"));
  }
}
