package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.Before;
import org.junit.Test;
import org.ladle.core.testing.MemoryHost;

/** A view or query of a keyed table is the truth like that table; one of staging is not. */
public class KeyedViewTest extends LoaderTestBase {
  private static final String VIEW = "CREATE VIEW orders AS SELECT * FROM t";
  private static final Db POSTGRES = new Db("src", SRC::open);

  @Before
  public void tables() {
    both(T);
  }

  @Test
  public void updateThatBeganEarlierAndCommittedLaterArrivesThroughAView() throws SQLException {
    source(VIEW + "; INSERT INTO t VALUES (1, 'new', now())");
    try (Connection first = SRC.open()) {
      first.setAutoCommit(false);
      first.createStatement().execute("SELECT now()");
      source("UPDATE t SET v = 'paid', ts = now()");
      load("source_table=orders");
      first.createStatement().execute("UPDATE t SET v = 'shipped', ts = now()");
      first.commit();
    }
    assertThat(load("source_table=orders").counts()).isEqualTo("updated=1");
    assertThat(target("SELECT v FROM t")).containsExactly("shipped");
  }

  @Test
  public void queryOfAKeyedTableWinsWithALowerTimestamp() {
    assertWins(POSTGRES, () -> query("SELECT id, upper(v) AS v, ts FROM t").run(), "SHIPPED");
  }

  @Test
  public void viewBehindAnInputWinsWithALowerTimestamp() {
    source(VIEW);
    assertWins(
        POSTGRES,
        () ->
            Pipe.run(
                input("source_table=orders", "look_back=900"),
                streamLoader(),
                UnaryOperator.identity()),
        "shipped");
  }

  @Test
  public void roleThatMayOnlyReadTheViewGetsTheSameResult() {
    source(
        """
        DROP SCHEMA IF EXISTS hidden CASCADE; CREATE SCHEMA hidden; ALTER TABLE t SET SCHEMA hidden;
        CREATE VIEW t AS TABLE hidden.t;
        CREATE VIEW orders WITH (security_barrier) AS TABLE t;
        DROP ROLE IF EXISTS view_reader; CREATE ROLE view_reader LOGIN;
        GRANT USAGE ON SCHEMA public TO view_reader; GRANT SELECT ON orders TO view_reader
        """);
    Db reader = new Db("src", () -> SRC.openAs("view_reader"));
    assertWins(POSTGRES, () -> reader.serve(orders()).run(), "shipped");
    source("DROP SCHEMA hidden CASCADE");
  }

  @Test
  public void viewInMySqlWinsWithALowerTimestamp() {
    assertViewWins(TestMySql.fresh("src"));
  }

  @Test
  public void viewInH2WinsWithALowerTimestamp() {
    assertViewWins(Db.at("src", "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1"));
  }

  @Test
  public void olderRowOfStagingStaysStaleThroughAnyQuery() {
    source("CREATE TABLE staging (row_id serial PRIMARY KEY, id int, v text, ts timestamp)");
    source("INSERT INTO t VALUES (1, 'keyed', '09:00')");
    for (String sql :
        List.of(
            "SELECT id, v, ts FROM staging",
            "SELECT DISTINCT ON (id) id, v, ts FROM staging ORDER BY id, ts DESC",
            "SELECT t.id, s.v, s.ts FROM t JOIN staging s USING (id)")) {
      source("TRUNCATE staging; INSERT INTO staging VALUES (1, 1, 'newer', '10:05')");
      query(sql).run();
      source("TRUNCATE staging; INSERT INTO staging VALUES (2, 1, 'older', '10:00')");
      assertThat(summary(query(sql).run()).counts()).as(sql).isEqualTo("stale=1");
      assertThat(t()).containsExactly("1|newer|10:05");
    }
  }

  private static MemoryHost orders() {
    return loader("source_table=orders", "look_back=900");
  }

  private static MemoryHost query(String sql) {
    return loader("source_kind=query", "source_query=" + sql, "look_back=900");
  }

  private static void assertViewWins(Db db) {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(9), ts datetime); " + VIEW);
    assertWins(db, () -> db.serve(orders()).run(), "shipped");
  }

  private static void assertWins(Db db, Supplier<MemoryHost> load, String expected) {
    db.execute("INSERT INTO t VALUES (1, 'paid', '10:05')");
    load.get();
    db.execute("UPDATE t SET v = 'shipped', ts = '10:00'");
    assertThat(summary(load.get()).counts()).isEqualTo("updated=1");
    assertThat(t()).containsExactly("1|" + expected + "|10:00");
  }
}
