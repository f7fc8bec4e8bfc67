package org.ladle.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.Assume.assumeFalse;
import static org.junit.Assume.assumeTrue;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.ladle.core.step.Connector;
import org.ladle.core.step.Steps;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestConnector;
import org.ladle.database.TestPostgres;

/** Filters and expressions give in the warehouse what they give in the source. */
public class SourceConventionsTest {
  private static final String CASE_BLIND =
      "CREATE COLLATION blind (provider = icu, locale = '@colStrength=secondary',"
          + " deterministic = false);";

  @Rule public final Rig rig = new Rig();

  @After
  public void zonesAreUtcAgain() {
    setZone(rig.a, "UTC");
    setZone(rig.b, "UTC");
  }

  @Test
  public void caseBlindColumnIsComparedCaseBlind() {
    assumeIcu();
    rig.a.execute(CASE_BLIND + "CREATE TABLE t (id int PRIMARY KEY, s varchar(9) COLLATE blind)");

    givesWhatTheSourceGives(
        "SELECT id, s, s IN ('BO', 'ladle_in_0') AS bo FROM a.t WHERE s <> 'ann'",
        "(1, 'Ann'), (2, 'bo')",
        "(3, 'ANN'), (4, 'Bo'), (5, 'Cy')");

    assertThat(rig.rows("strobe")).containsExactly("2|bo|t", "4|Bo|t", "5|Cy|f");
  }

  @Test
  public void functionNamedLikeLadlesOwnIsCalledInARewordedExpression() {
    String function =
        "CREATE FUNCTION ladle_in_0(text) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT $1 || $1';";
    rig.warehouse.execute(function);
    assumeIcu();
    rig.a.execute(
        function + CASE_BLIND + "CREATE TABLE t (id int PRIMARY KEY, s text COLLATE blind)");

    givesWhatTheSourceGives(
        "SELECT id FROM a.t WHERE ladle_in_0(s) = 'aa'", "(1, 'A'), (2, 'b')", "(3, 'a')");
  }

  @Test
  public void eachColumnSortsAndChangesCaseByItsOwnCollation() {
    assumeIcu();
    rig.a.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, de text COLLATE "de-x-icu", tr text COLLATE "tr-x-icu",
          c text COLLATE "C", plain text)
        """);

    givesWhatTheSourceGives(
        "SELECT id, upper(tr) || upper(c) AS up, greatest(de, 'b') AS last, de < plain AS less,"
            + " c < 'a' AS bytewise, c ILIKE 'Ä' AS umlaut FROM a.t WHERE de < 'z'",
        "(1, 'ä', 'i', 'ä', 'B')",
        "(2, 'Z', 'i', 'B', 'a'), (3, 'C', 'ı', 'B', 'a')");

    assertThat(rig.rows("sweep")).containsExactly("1|İä|b|t|f|f", "3|IB|C|f|t|f");
  }

  @Test
  public void bytewiseColumnStaysBytewise() {
    rig.a.execute("CREATE TABLE t (id int PRIMARY KEY, s text COLLATE \"C\")");

    givesWhatTheSourceGives(
        "SELECT id, upper(s) AS s FROM a.t WHERE s >= 'a'", "(1, 'B')", "(2, 'bä')");

    assertThat(rig.rows("sweep")).containsExactly("2|Bä");
  }

  @Test
  public void sourceDatabasesOwnCollationHoldsAlsoForTextThatIsInNoTextColumn()
      throws SQLException {
    String sql =
        "SELECT id, upper(s) AS s, upper(j->>'k') AS k, upper(m::text) AS m FROM a.t"
            + " WHERE s IN ('i', 'x') AND s < 'Z'";
    inTurkishDatabase(
        """
        CREATE TYPE mood AS ENUM ('silly'); CREATE TABLE t (id int, s text, j jsonb, m mood);
        INSERT INTO t VALUES (1, 'i', '{"k": "i"}', 'silly')
        """,
        () -> {
          rig.view("v", sql).install();
          assertThat(rig.rows("v")).containsExactly("1|İ|İ|SİLLY");

          rig.view("v", "SELECT upper(chr(id)) AS s FROM a.t");
          assertThatThrownBy(rig::install).hasMessageContainingAll("upper(chr(id))", "COLLATE");
        });
  }

  @Test
  public void collationsThatContradictEachOtherAreRefusedUntilOneIsNamed() {
    assumeIcu();
    rig.a.execute(
        "CREATE TABLE t (id int, s text COLLATE \"de-x-icu\"); INSERT INTO t VALUES (1, 'a')");
    rig.b.execute(
        "CREATE TABLE t (id int, s text COLLATE \"sv-x-icu\"); INSERT INTO t VALUES (1, 'B')");
    String sql =
        "SELECT p.s || q.s AS s FROM a.t p JOIN b.t q ON p.id = q.id WHERE p.s <> q.s AND ";

    assertThat(Steps.errors(new ViewStep(), rig.view("v", sql + "p.s > q.s").host("install")))
        .singleElement()
        .asString()
        .contains("p.s > q.s", "different collations", "COLLATE");

    rig.view("v", sql + "p.s > q.s COLLATE \"C\"").install();
    assertThat(rig.rows("v")).containsExactly("aB");
  }

  @Test
  public void collationThatTheWarehouseLacksIsRefusedOnlyWhereItMatters() {
    assumeIcu();
    rig.a.execute(
        "CREATE TABLE t (s text COLLATE \"de-x-icu\"); INSERT INTO t VALUES ('a'), ('b')");
    rig.tap("warehouse", sql -> sql.replace("PROVIDER = icu, LOCALE = 'de'", "LOCALE = 'xx_YY'"));

    rig.view("v", "SELECT s || '!' AS s FROM a.t WHERE s <> 'a' AND s LIKE 'b%'").install();
    assertThat(rig.rows("v")).containsExactly("b!");

    rig.view("v", "SELECT s FROM a.t WHERE s > 'a'");
    assertThatThrownBy(rig::install).hasMessageContainingAll("s > 'a'", "warehouse lacks", "'de'");
  }

  @Test
  public void orderOfAnEnumIsRefusedButItsEqualityAndItsTextAreNot() {
    rig.a.execute("CREATE TYPE level AS ENUM ('low', 'high'); CREATE TABLE t (l level)");
    rig.a.execute("INSERT INTO t VALUES ('low'), ('high')");

    for (String condition : List.of("l > 'low'", "l BETWEEN 'low' AND 'high'", "least(l, l) = l")) {
      rig.view("v", "SELECT l FROM a.t WHERE " + condition);
      assertThatThrownBy(rig::install).hasMessageContainingAll(condition, "order of an enum");
    }

    rig.view("v", "SELECT l FROM a.t WHERE l IN ('low', 'high') AND l::text < 'i'").install();
    assertThat(rig.rows("v")).containsExactly("high");
  }

  @Test
  public void timeWithoutAZoneIsReadInTheSourcesZone() {
    setZone(rig.a, "Europe/Berlin");
    rig.a.execute("CREATE TABLE t (id int PRIMARY KEY, at timestamptz, local timestamp)");
    rig.a.execute("INSERT INTO t VALUES (1, '2023-12-31 23:30+00', '2024-01-01 00:00')");
    rig.view("v", "SELECT id FROM a.t WHERE at >= '2024-01-01' AND local >= '2024-01-01'")
        .install();

    rig.a.execute(
        "INSERT INTO t VALUES (2, '2023-12-31 23:00+00', '2024-01-01'),"
            + " (3, '2023-12-31 22:59+00', '2024-01-01'), (4, '2024-06-01', '2023-12-31 23:30')");

    assertThat(rig.maintain().column("strategy")).containsExactly("incremental");
    assertThat(rig.rows("v")).containsExactly("1", "2");
    rig.run("verify");
  }

  @Test
  public void timeWithoutAZoneIsRefusedBetweenSourcesOfTwoZones() {
    setZone(rig.a, "Europe/Berlin");
    rig.a.execute("CREATE TABLE t (id int, at timestamptz)");
    rig.b.execute("CREATE TABLE t (id int, at timestamptz)");
    String sql = "SELECT p.id FROM a.t p JOIN b.t q ON p.id = q.id WHERE least(p.at, q.at) > ";

    assertThatThrownBy(rig.view("v", sql + "'2024-01-01'")::install)
        .hasMessageContainingAll("Europe/Berlin, UTC", "offset");

    assertThat(rig.view("v", sql + "'2024-01-01 00:00+01'").install().emitted).hasSize(1);
  }

  @Test
  public void rowsThatAnEarlierReleaseFilteredInUtcAreRebuiltOnceWithoutAnInstall() {
    Released.group("0.1.0", rig);
    setZone(rig.b, "Europe/Berlin");
    rig.b.execute("INSERT INTO orders VALUES (14, 3, 1, '2023-12-31 23:30+00')");

    MemoryHost host = rig.maintain();

    assertThat(host.log.get(0)).contains("Rebuilding", "collation or time zone");
    assertThat(rig.rows("sales")).contains("14|CY|2.00");
    assertThat(rig.maintain().emitted).isEmpty();
  }

  @Test
  public void timeWithoutAZoneIsRefusedInANewViewWhereTheRoleCannotSeeTheZone() {
    Released.group("0.1.0", rig)
        .b
        .execute("ALTER DATABASE " + rig.b.database() + " RESET TimeZone");
    rig.tap("b", sql -> sql.replace("has_table_privilege('pg_file_settings', 'SELECT')", "false"));
    rig.install();
    assertThat(rig.rows("sales")).hasSize(3);
    String sql = "SELECT id FROM b.orders WHERE total <> '1' AND placed > ";

    assertThatThrownBy(rig.view("new", sql + "'2024-03-02'")::install)
        .hasMessageContainingAll("placed > '2024-03-02'", "does not tell its zone", "offset");

    rig.view("new", sql + "'2024-03-02 00:00+00'").install();
    assertThat(rig.rows("new")).containsExactly("11", "13");
  }

  /** Under each algorithm: after a load, after changes, and to verify. */
  private void givesWhatTheSourceGives(String sql, String firstRows, String laterRows) {
    List<String> algorithms = List.of("nested_sweep", "sweep", "strobe");
    algorithms.forEach(algorithm -> rig.view(algorithm, sql, algorithm));
    rig.a.execute(
        "INSERT INTO t VALUES " + firstRows + ", " + laterRows.replaceAll("\\((\\d)", "(9$1"));
    rig.install();
    rig.a.execute("DELETE FROM t WHERE id > 90; INSERT INTO t VALUES " + laterRows);

    assertThat(rig.maintain().column("strategy")).containsExactly("incremental");

    List<String> expected = rig.a.rows(sql.replace("a.t", "t") + " ORDER BY id");
    algorithms.forEach(view -> assertThat(rig.rows(view)).as(view).isEqualTo(expected));
    rig.run("verify");
  }

  private void assumeIcu() {
    assumeFalse(rig.a.rows("SELECT FROM pg_collation WHERE collname = 'de-x-icu'").isEmpty());
  }

  private static void setZone(TestPostgres source, String zone) {
    source.execute("ALTER DATABASE " + source.database() + " SET TimeZone = '" + zone + "'");
  }

  private void inTurkishDatabase(String tables, Runnable test) throws SQLException {
    assumeIcu();
    assumeTrue("Databases have ICU locales from PostgreSQL 15 on", rig.a.isAtLeast(15));
    rig.a.execute("CREATE DATABASE turkish TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'tr'");
    String url = "jdbc:postgresql://127.0.0.1:" + rig.a.port() + "/turkish";
    Connector turkish =
        new TestConnector("a", () -> DriverManager.getConnection(url, "postgres", ""));
    try (var creating = new OpenTransaction(turkish, tables)) {
      creating.commit();
      rig.connectors.put("a", turkish);
      test.run();
    } finally {
      rig.a.execute("DROP DATABASE turkish WITH (FORCE)");
    }
  }
}
