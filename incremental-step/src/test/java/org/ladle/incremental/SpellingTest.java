package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ladle.core.testing.MemoryHost.row;

import java.util.List;
import org.junit.Test;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.testing.MemoryHost;

/** Keys that are the same to one side at least, and are written in several ways. */
public class SpellingTest extends LoaderTestBase {
  private static final String TEXT_T = "CREATE TABLE t (id text PRIMARY KEY, v text, ts timestamp)";
  private static final String LOST = "one row would be lost";
  private static final RowLayout LAYOUT =
      RowLayout.of(
          Field.of("id", FieldType.STRING),
          Field.of("v", FieldType.STRING),
          Field.of("ts", FieldType.TIMESTAMP));

  private static Db mariaDb(String name, String key) {
    Db db = TestMySql.fresh(name);
    db.execute("CREATE TABLE t (id varchar(9) " + key + ", v text, ts datetime)");
    return db;
  }

  private static Summary run(Db db, String... settings) {
    return summary(db.serve(loader(settings)).run());
  }

  /** A loader behind a Sorted Duplicate Filter whose key has these flags. */
  private static MemoryHost filtered(String flags, Object[]... rows) {
    MemoryHost host = streamLoader().feed(LAYOUT, rows);
    host.upstreamPeers.add(filterById(flags));
    return host;
  }

  @Test
  public void keysThatOnlyTheTargetTakesForOneFailFromEveryKindOfSource() {
    Db dwh = mariaDb("dwh", "COLLATE utf8mb4_general_ci PRIMARY KEY");
    source("CREATE TABLE t (id text, v text, ts timestamp); CREATE VIEW seen AS TABLE t");
    for (List<String> twins : List.of(List.of("aB3", "Ab3"), List.of("rene", "rené"))) {
      Object[] first = row(twins.get(0), "x", at("10:00"));
      Object[] second = row(twins.get(1), "y", at("11:00"));
      source(
          "TRUNCATE t; INSERT INTO t VALUES ('%s', 'x', '10:00'), ('%s', 'y', '11:00')"
              .formatted(twins.toArray()));
      assertThatThrownBy(() -> run(dwh, "source_table=seen")).hasMessageContaining(LOST);
      assertThatThrownBy(() -> run(dwh)).hasMessageContaining(LOST);
      dwh.serve(streamLoader().feed(LAYOUT, first)).run();
      assertThatThrownBy(dwh.serve(streamLoader().feed(LAYOUT, second))::run)
          .hasMessageContaining(LOST);
    }
  }

  @Test
  public void binaryKeysOfMariaDbAreNotMergedEither() {
    Db src = mariaDb("src", "COLLATE utf8mb4_bin PRIMARY KEY");
    Db dwh = mariaDb("dwh", "COLLATE utf8mb4_general_ci PRIMARY KEY");
    src.execute("INSERT INTO t VALUES ('a', 'x', '06:00'), ('b', 'x', '10:00')");
    dwh.serve(src.serve(loader())).run();
    src.execute("INSERT INTO t VALUES ('A', 'y', '11:00')");
    assertThatThrownBy(dwh.serve(src.serve(loader()))::run).hasMessageContaining(LOST);
  }

  @Test
  public void historyDoesNotMergeKeysThatItsCollationTakesForOne() {
    source(TEXT_T + "; INSERT INTO t VALUES ('a', 'x', '10:00'), ('A', 'y', '11:00')");
    DWH.execute(
        "CREATE EXTENSION citext; CREATE TABLE t (id citext, v text, ts timestamp, valid_from timestamp, valid_to timestamp)");
    assertThatThrownBy(() -> load("history=type2")).hasMessageContaining(LOST);
  }

  @Test
  public void keyThatChangesItsSpellingInABlindSourceStaysOneRow() {
    Db src = mariaDb("src", "COLLATE utf8mb4_general_ci PRIMARY KEY");
    src.execute("INSERT INTO t VALUES ('ab1', 'x', '10:00'), ('rene', 'x', '10:00')");
    String[] settings = {"create_table=Y", "surrogate_column=sk"};
    run(src, settings);
    src.execute(
        "UPDATE t SET id = 'AB1', v = 'y', ts = '11:00' WHERE id = 'ab1'; UPDATE t SET id = 'René' WHERE id = 'rene'");
    assertThat(run(src, with(settings, "dry_run=Y")).counts()).isEqualTo("updated=2");
    assertThat(run(src, with(settings, DELETING)).counts()).isEqualTo("updated=2");
    assertThat(t()).containsExactly("1|AB1|y|11:00", "2|René|x|10:00");
    assertThat(run(src, settings).get("changed")).isZero();
  }

  @Test
  public void keyThatBecomesAnEqualValueIsFollowed() {
    for (String[] key :
        new String[][] {
          {"numeric", "1.0", "1.000"},
          {"float8", "0", "-0"},
          {"interval", "1 day", "24 hours"},
          {"jsonb", "[1]", "[1.0]"},
          {"bpchar", "a", "a "}
        }) {
      for (String way : List.of("detect=timestamp", "detect=compare", "history=type2")) {
        emptyDatabases();
        source(TEXT_T.replace("id text", "id " + key[0]));
        source("INSERT INTO t VALUES ('%s', 'x', '10:00')".formatted(key[1]));
        String[] settings = {"create_table=Y", DELETING, way};
        load(settings);
        source("UPDATE t SET id = '%s'".formatted(key[2]));
        assertThat(settled("t", settings)).as("%s, %s", key[0], way).isEqualTo("updated=1");
        assertMirrored("SELECT id, v FROM t");
      }
    }
  }

  @Test
  public void textAndNumberOfOneKeyMayChangeTheirFormsTogether() {
    source(
        "CREATE EXTENSION citext; CREATE TABLE t (name citext, id numeric, ts timestamp, PRIMARY KEY (name, id));"
            + " INSERT INTO t VALUES ('anna', 1.5, '10:00'), ('ANNA', 2, '10:00')");
    load("create_table=Y");
    source(
        "UPDATE t SET name = 'Anna', id = 1.50 WHERE id = 1.5; INSERT INTO t VALUES ('aNNa', 3, '10:00')");
    assertThat(settled("t")).isEqualTo("inserted=1 updated=1 unchanged=1");
    assertMirrored("TABLE t ORDER BY id");
  }

  @Test
  public void numberAmongManyChangedRowsGetsItsNewScale() {
    both(TEXT_T.replace("id text", "id numeric"));
    source("INSERT INTO t SELECT i, 'x', '10:00' FROM generate_series(1, 2000) i");
    load();
    source("UPDATE t SET v = 'y', ts = '11:00'; UPDATE t SET id = 7.00 WHERE id = 7");
    assertThat(load().counts()).isEqualTo("updated=2000");
    assertMirrored("TABLE t ORDER BY id");
  }

  @Test
  public void stagedNumberKeepsTheScaleOfItsNewestRow() {
    source("CREATE TABLE t (id numeric, v text, ts timestamp)");
    source("INSERT INTO t VALUES (1.0, 'x', '10:00')");
    load("create_table=Y", keys("id"));
    source("INSERT INTO t VALUES (1.00, 'y', '12:00'), (1.000, 'z', '11:00')");
    settled("t", keys("id"));
    assertThat(t()).containsExactly("1.00|y|12:00");
    source("TRUNCATE t; INSERT INTO t VALUES (1, 'old', '11:59')");
    assertThat(load(keys("id")).counts()).isEqualTo("stale=1");
    assertThat(t()).containsExactly("1.00|y|12:00");
  }

  @Test
  public void mariaDbTargetFollowsTheSpellingOfABlindSource() {
    for (String collation : List.of("utf8mb4_bin", "utf8mb4_general_ci")) {
      Db src = mariaDb("src", "COLLATE utf8mb4_general_ci");
      Db dwh = mariaDb("dwh", "COLLATE " + collation + " PRIMARY KEY");
      src.execute("INSERT INTO t VALUES ('ab1', 'x', '09:00'), ('Ab1', 'y', '10:00')");
      dwh.serve(src.serve(loader())).run();
      src.execute("INSERT INTO t VALUES ('ÄB1', 'z', '11:00')");
      dwh.serve(src.serve(loader())).run();
      assertThat(dwh.rows("SELECT * FROM t")).containsExactly("ÄB1|z|11:00");
    }
  }

  @Test
  public void lettersThatTheSourceTellsApartStayApart() {
    Db src = mariaDb("src", "CHARACTER SET latin1 COLLATE latin1_swedish_ci PRIMARY KEY");
    src.execute("INSERT INTO t VALUES ('ba', 'x', '06:00'), ('be', 'x', '10:00')");
    run(src, "create_table=Y");
    src.execute(
        "INSERT INTO t VALUES ('bå', 'y', '11:00'); UPDATE t SET id = 'bé' WHERE id = 'be'");
    run(src);
    assertThat(target("SELECT id FROM t")).containsExactlyInAnyOrder("ba", "bå", "bé");
  }

  @Test
  public void keyThatFactsPointAtKeepsItsSpelling() {
    Db src = mariaDb("src", "COLLATE utf8mb4_general_ci PRIMARY KEY");
    src.execute("INSERT INTO t VALUES ('ab1', 'x', '10:00')");
    run(src, "create_table=Y");
    DWH.execute("CREATE TABLE fact (id text REFERENCES t); INSERT INTO fact VALUES ('ab1')");
    src.execute("UPDATE t SET id = 'AB1', v = 'y'");
    run(src, DELETING);
    assertThat(run(src, DELETING).get("changed")).isZero();
    assertThat(t()).containsExactly("ab1|y|10:00");
  }

  @Test
  public void lookupFindsTheRowThatABlindSourceMeans() {
    Db src = mariaDb("src", "COLLATE utf8mb4_general_ci PRIMARY KEY");
    src.execute("INSERT INTO t VALUES ('AB1', 'x', '10:00')");
    DWH.execute("CREATE TABLE d (sk int PRIMARY KEY, id text); INSERT INTO d VALUES (7, 'ab1')");
    run(src, "create_table=Y", rows("lookups", "lookup", "field=id;table=d"));
    assertThat(target("SELECT id, sk FROM t")).containsExactly("AB1|7");
  }

  @Test
  public void keysThatAFilterTakesForOneStayOneRowAcrossRuns() {
    DWH.execute(TEXT_T);
    String both = "ignore_case=Y;trim=Y";
    filtered(both, row("acme", "a", at("10:00")), row("Пётр", "a", at("10:00"))).run();
    filtered(both, row(" ACME ", "b", at("11:00")), row("ПЁТР", "b", at("11:00"))).run();
    assertThat(summary(filtered(both, row("Acme", "old", at("09:00"))).run()).counts())
        .isEqualTo("stale=1");
    assertThat(t()).containsExactlyInAnyOrder(" ACME |b|11:00", "ПЁТР|b|11:00");
    filtered("trim=Y", row("acme", "c", at("12:00"))).run();
    assertThat(t()).hasSize(3);
  }
}
