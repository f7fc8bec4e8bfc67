package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** No cascade deletes or changes facts that the load cannot see. */
public class UnseenFactsTest extends LoaderTestBase {
  private static final String ROWS = "INSERT INTO t VALUES (1, 'a', '10:00'), (2, 'b', '10:00')";

  private Db mart;

  @After
  public void dropFacts() {
    if (mart != null) {
      mart.execute("DROP TABLE IF EXISTS f");
    }
  }

  @Before
  public void sourceRows() {
    source(T + "; " + ROWS);
  }

  @Test
  public void deletesInMySqlFailWithTheRightThatShowsOtherDatabases() throws SQLException {
    for (String action : List.of("CASCADE", "SET NULL")) {
      source("TRUNCATE t; " + ROWS);
      mart = TestMySql.fresh("mart");
      Db root = TestMySql.fresh("dwh");
      root.execute(
          "CREATE TABLE t (id int PRIMARY KEY, v text, ts datetime);"
              + " DROP USER IF EXISTS etl@'127.0.0.1'; CREATE USER etl@'127.0.0.1';"
              + " DROP USER IF EXISTS ''@localhost; GRANT ALL ON dwh.* TO etl@'127.0.0.1'");
      Db etl = as(root, "etl");
      assertThat(run(etl).counts()).isEqualTo("inserted=2");
      mart.execute(
          "CREATE TABLE f (id int, FOREIGN KEY (id) REFERENCES dwh.t (id) ON DELETE "
              + action
              + "); INSERT INTO f VALUES (1)");
      source("DELETE FROM t WHERE id = 1");

      assertThatThrownBy(() -> run(etl))
          .hasMessageContainingAll("dwh.t", "GRANT REFERENCES ON *.* TO 'etl'@'127.0.0.1'");
      root.execute(
          "GRANT REFERENCES ON *.* TO etl@'127.0.0.1'; GRANT SELECT ON mart.f TO etl@'127.0.0.1'");
      assertThatThrownBy(() -> run(etl)).hasMessageContaining("1 rows of mart.f (id) point at");
      assertThat(mart.rows("SELECT id FROM f")).containsExactly("1");

      mart.execute("DELETE FROM f");
      assertThat(run(etl).get("deleted")).isEqualTo(1);
    }
  }

  @Test
  public void factsBehindRowSecurityAreNotDeletedUnasked() {
    DWH.execute(
        T
            + """
            ; CREATE TABLE f (id int REFERENCES t ON DELETE CASCADE);
            ALTER TABLE f ENABLE ROW LEVEL SECURITY;
            DROP ROLE IF EXISTS fact_blind; CREATE ROLE fact_blind LOGIN;
            GRANT ALL ON SCHEMA public TO fact_blind; GRANT ALL ON t, f TO fact_blind
            """);
    Db etl = new Db("dwh", () -> DWH.openAs("fact_blind"));
    run(etl);
    DWH.execute("INSERT INTO f VALUES (1)");
    source("DELETE FROM t WHERE id = 1");
    assertThatThrownBy(() -> run(etl)).hasMessageContainingAll("facts of f", "BYPASSRLS");
    assertThat(target("SELECT id FROM f")).containsExactly("1");
    DWH.execute("ALTER ROLE fact_blind BYPASSRLS");
    assertThatThrownBy(() -> run(etl)).hasMessageContaining("1 rows of public.f (id) point at");
  }

  @Test
  public void factsOfAPartitionOrOfItsTableAreNotDeletedUnasked() {
    for (List<String> loadedAndReferenced : List.of(List.of("t", "part"), List.of("part", "t"))) {
      source("TRUNCATE t; " + ROWS);
      DWH.execute(
          "DROP TABLE IF EXISTS f, t; "
              + T
              + " PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF t DEFAULT;"
              + " CREATE TABLE f (id int REFERENCES "
              + loadedAndReferenced.get(1)
              + " ON DELETE CASCADE)");
      String table = "table=" + loadedAndReferenced.get(0);
      load(table);
      DWH.execute("INSERT INTO f VALUES (1)");
      source("DELETE FROM t WHERE id = 1");
      assertThatThrownBy(() -> load(table, DELETING))
          .hasMessageContainingAll("from f", "Load " + loadedAndReferenced.get(1) + " instead");
      assertThat(target("SELECT id FROM f")).containsExactly("1");
    }
  }

  private static Summary run(Db target) {
    return summary(target.serve(loader(DELETING)).run());
  }

  private static Db as(Db root, String user) throws SQLException {
    try (Connection connection = root.open()) {
      String server = connection.getMetaData().getURL().replaceFirst("\\?.*", "");
      return Db.at(root.name(), server + "?user=" + user);
    }
  }
}
