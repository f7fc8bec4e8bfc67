package org.ladle.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.Assume.assumeTrue;

import java.util.List;
import java.util.TimeZone;
import org.junit.Rule;
import org.junit.Test;
import org.ladle.core.testing.MemoryHost;

/** Ways in which values and joins can come out wrong, under each algorithm. */
public class ValueTrapsTest {
  private static final List<String> ALGORITHMS = List.of("nested_sweep", "sweep", "strobe");

  @Rule public final Rig rig = new Rig();

  @Test
  public void awkwardValuesArriveExactlyWhateverTheWritersAndTheJvmsSettings() {
    rig.a.execute(
        """
        CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE DOMAIN code AS varchar(4);
        CREATE TABLE t (id int PRIMARY KEY, f float8, n numeric, j json, b bytea, s text,
          local timestamp, zoned timestamptz, i interval, list int[], m mood, d code, p point)
        """);
    String insert =
        """
        INSERT INTO t VALUES (%d, '-0', 12345678901234567890.1234567890, '{"a":  1, "a": null}',
          '\\x005cff', E'\\t\\\\.\\n名', '2024-03-31 02:30:00.123457', 'infinity', '-1 day +2 hours',
          '[2:3]={1,NULL}', 'glad', '', '(0.1,1e-300)'),
          (%d, 0.1::float8 + 0.2, 'NaN', 'null', '', '', '0044-03-15 BC', '2024-10-27 00:30+00',
          '1 mon', '{}', NULL, NULL, NULL)
        """;
    String columns = "id, f, n, j, b, s, local, zoned, i, list, m, d, p";
    rig.a.execute(insert.formatted(1, 2));
    TimeZone zone = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    try {
      installForEachAlgorithm("SELECT " + columns + " FROM a.t");
      rig.a.execute(
          "BEGIN; SET LOCAL extra_float_digits = -5; SET LOCAL IntervalStyle = sql_standard;"
              + (insert.formatted(3, 4) + "; COMMIT"));
      TimeZone.setDefault(TimeZone.getTimeZone("America/Chicago"));
      maintainAndExpect(rig.a.rows("SELECT * FROM t ORDER BY id").toArray(String[]::new));
      rig.a.execute("DELETE FROM t");
      maintainAndExpect();
    } finally {
      TimeZone.setDefault(zone);
    }
  }

  @Test
  public void changeThatEqualityCannotSeeIsApplied() {
    rig.a.execute("CREATE TABLE t (id int PRIMARY KEY, n numeric, j json)");
    rig.a.execute("INSERT INTO t VALUES (1, 1.0, '[]'), (2, 1.00, '[]'), (3, 2, '[1]')");
    installForEachAlgorithm("SELECT n, j FROM a.t");
    rig.a.execute("UPDATE t SET n = 1.000 WHERE id = 2; UPDATE t SET j = '[ 1]' WHERE id = 3");

    maintainAndExpect("1.000|[]", "1.0|[]", "2|[ 1]");
  }

  @Test
  public void renamedEnumLabelReachesTheView() {
    rig.a.execute("CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t AS SELECT 'sad'::mood AS m");
    rig.view("v", "SELECT m FROM a.t").install();
    rig.a.execute("ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'");

    assertThat(rig.states("maintain", "v")).containsExactly(List.of("blue"));
  }

  @Test
  public void enumLabelThatHadAnotherNameForAWhileReachesTheViewUnderItsOwn() {
    rig.a.execute("CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t (m mood)");
    rig.view("v", "SELECT m FROM a.t").install();

    rig.a.execute("ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'");
    rig.a.execute("INSERT INTO t VALUES ('blue')");
    rig.a.execute("ALTER TYPE mood RENAME VALUE 'blue' TO 'sad'");

    assertThat(rig.states("maintain", "v")).containsExactly(List.of("sad"));
    assertThat(rig.maintain().emitted).isEmpty();
  }

  @Test
  public void newExpressionOfAGeneratedColumnReachesTheView() {
    assumeServer(17);
    rig.a.execute("CREATE TABLE t (x int, y int GENERATED ALWAYS AS (x * 2) STORED)");
    rig.view("v", "SELECT y FROM a.t").install();
    rig.a.execute("INSERT INTO t VALUES (1)");
    assertThat(rig.maintain().column("strategy")).containsExactly("incremental");

    rig.a.execute("ALTER TABLE t ALTER y SET EXPRESSION AS (x * 3)");

    assertThat(rig.states("maintain", "v")).containsExactly(List.of("3"));
    assertThat(rig.maintain().emitted).isEmpty();
  }

  @Test
  public void virtualColumnWhichNoTriggerSeesIsRefused() {
    assumeServer(18);
    rig.a.execute("CREATE TABLE t (x int, y int GENERATED ALWAYS AS (x * 2) VIRTUAL)");
    rig.view("v", "SELECT x FROM a.t").install();

    assertThatThrownBy(rig.view("v", "SELECT y FROM a.t")::install)
        .hasMessageContainingAll("\"y\"", "virtual", "STORED");
  }

  private void assumeServer(int version) {
    assumeTrue(rig.a.isAtLeast(version));
  }

  @Test
  public void selfJoinCountsARowThatJoinsItselfOnce() {
    rig.a.execute("CREATE TABLE staff (id int PRIMARY KEY, boss int)");
    installForEachAlgorithm(
        "SELECT e.id, m.id AS boss FROM a.staff e JOIN a.staff m ON e.boss = m.id");
    rig.a.execute("INSERT INTO staff VALUES (1, 1), (2, 1), (3, NULL)");
    maintainAndExpect("1|1", "2|1");
    rig.a.execute("UPDATE staff SET id = id + 10, boss = boss + 10");
    maintainAndExpect("11|11", "12|11");
  }

  @Test
  public void transactionOnTwoTablesOfASourceIsAppliedWhole() {
    rig.customersAndOrders().withoutView("v");
    rig.b.execute("CREATE TABLE lines (id int PRIMARY KEY, order_id int)");
    installForEachAlgorithm(
        "SELECT c.name, l.id FROM b.lines l, a.customers c, b.orders o"
            + " WHERE l.order_id = o.id AND (o.customer = c.id)");
    rig.b.execute(
        "BEGIN; INSERT INTO orders VALUES (11, 2); INSERT INTO lines VALUES (1, 11); COMMIT");

    assertThat(rig.maintain().column("rows_added")).containsExactly(3L);
    maintainAndExpect("Bo|1");
  }

  @Test
  public void keysAreNeitherCutNorRoundedToTheOtherColumnsType() {
    rig.a.execute("CREATE TABLE wide (id int PRIMARY KEY, code text, price numeric, big bigint)");
    rig.b.execute(
        "CREATE TABLE narrow (id int PRIMARY KEY, code varchar(3), price numeric(5,2), small int2)");
    rig.b.execute("INSERT INTO narrow VALUES (1, 'abc', 1.23, 1)");
    installForEachAlgorithm(
        "SELECT w.id FROM a.wide w JOIN b.narrow n"
            + " ON w.code = n.code AND n.price = w.price AND w.big = n.small");
    rig.a.execute(
        "INSERT INTO wide VALUES (1, 'abcdef', 1.23, 1), (2, 'abc', 1.234, 1), (3, 'abc', 1.230, 1),"
            + " (4, 'abc', 123456.7, 5000000000), (5, E'{\"a,\\\\''', NULL, 1), (6, 'NULL', 1, 1)");

    maintainAndExpect("3");
  }

  @Test
  public void cycleAndFiltersOverSeveralTablesHold() {
    for (var source : List.of(rig.a, rig.b, rig.c)) {
      source.execute("CREATE TABLE t (id int PRIMARY KEY, x int, y int)");
    }
    installForEachAlgorithm(
        """
        SELECT p.id * 100 + q.id * 10 + r.id AS path
        FROM a.t p JOIN b.t q ON p.y = q.x JOIN c.t r ON q.y = r.x AND r.y = p.x
        WHERE p.id <> 3 AND q.id + r.id < 4
        """);
    rig.a.execute("INSERT INTO t VALUES (1, 1, 2), (2, 9, 2), (3, 1, 2)");
    rig.b.execute("INSERT INTO t VALUES (1, 2, 3), (2, 2, 3)");
    rig.c.execute("INSERT INTO t VALUES (1, 3, 1), (2, 3, 1)");
    maintainAndExpect("111", "112", "121");
    rig.a.execute("UPDATE t SET x = 1 WHERE id = 2; DELETE FROM t WHERE id = 1");
    maintainAndExpect("211", "212", "221");
  }

  @Test
  public void expressionNeverSeesRowsThatDidNotExistTogether() {
    rig.customersAndOrders()
        .view(
            "v",
            "SELECT 10 / (o.total::int - length(c.name)) AS q FROM a.customers c JOIN b.orders o ON o.customer = c.id")
        .install();
    rig.b.execute("UPDATE orders SET total = 7");
    rig.a.execute("UPDATE customers SET name = 'Annie' WHERE id = 1");

    assertThat(rig.states("maintain", "v")).containsExactly(List.of("5"));
  }

  @Test
  public void duplicatesWithoutAKeyAreCounted() {
    rig.a.execute("CREATE TABLE t (x int); INSERT INTO t VALUES (1), (1), (NULL)");
    rig.b.execute("CREATE TABLE t AS SELECT 1 AS x FROM generate_series(1, 3)");
    rig.view("v", "SELECT p.x FROM a.t p JOIN b.t q ON p.x = q.x");
    rig.view("w", "SELECT 1 AS one FROM c.t", "sweep");
    rig.c.execute("CREATE TABLE t (x int)");
    rig.install();
    rig.a.execute("DELETE FROM t WHERE ctid = '(0,1)'");
    rig.b.execute("INSERT INTO t VALUES (1), (NULL)");
    rig.c.execute("INSERT INTO t VALUES (1), (2)");
    rig.maintain();

    assertThat(rig.rows("v")).hasSize(4);
    assertThat(rig.rows("w")).hasSize(2);
  }

  @Test
  public void rowsAreFoundByAKeyOnlyWhereThatTellsThemApart() {
    String joined = " FROM a.customers c JOIN b.orders o ON o.customer = c.id";
    rig.customersAndOrders().view("v", "SELECT c.id AS customer, o.id" + joined);
    rig.view("w", "SELECT c.id, o.total" + joined).install();
    rig.b.execute("UPDATE orders SET id = 11");
    rig.maintain();

    assertThat(rig.warehouse.rows("SELECT ladle_hash FROM ladle_rows_v")).containsExactly("11");
    assertThat(rig.warehouse.value("SELECT ladle_hash FROM ladle_rows_w")).isNotEqualTo("1");
  }

  @Test
  public void manyKeysGoInSeveralStatementsOfOneQuery() {
    rig.customersAndOrders();
    rig.a.execute("INSERT INTO customers SELECT i, 'c' FROM generate_series(3, 12002) i");
    rig.set("algorithm", "sweep").set("consistency", "complete").install();
    rig.b.execute("INSERT INTO orders SELECT i + 10, i, 1 FROM generate_series(3, 12002) i");
    MemoryHost host = rig.maintain();

    assertThat(host.column("rows_added")).containsExactly(12_000L);
    assertThat(host.column("queries_sent")).containsExactly(1L);
  }

  @Test
  public void oddNamesStayNames() {
    rig.a.execute(
        "CREATE SCHEMA \"Sa;les\"; CREATE TABLE \"Sa;les\".\"or'd\"\"er?\" (\"I$$d\" int PRIMARY KEY, n text, r text, \"%s\" text)");
    rig.warehouse.execute("CREATE SCHEMA \"D'w\"");
    rig.set("schema", "D'w").set("group_name", "g'; --");
    String from =
        "SELECT o.\"I$$d\", n, r AS \"v1\", \"%s\" || '?%s' AS \"e\"\"nd\" FROM A.\"Sa;les\".\"or'd\"\"er?\" O";
    rig.view("My \"view\"", from).view("n", from, "strobe").install();
    rig.a.execute(
        "INSERT INTO \"Sa;les\".\"or'd\"\"er?\" VALUES (1, 'n', 'r', 'x'), (2, 'n', 'r', 'y')");
    rig.maintain();
    rig.a.execute("DELETE FROM \"Sa;les\".\"or'd\"\"er?\" WHERE \"%s\" = 'y'");
    rig.maintain();

    assertThat(rig.rows("\"D'w\".\"My \"\"view\"\"\"")).containsExactly("1|n|r|x?%s");
    assertThat(rig.run("verify").column("rows_stored")).containsExactly(1L, 1L);
  }

  private void installForEachAlgorithm(String sql) {
    ALGORITHMS.forEach(algorithm -> rig.view(algorithm, sql, algorithm));
    rig.install();
  }

  private void maintainAndExpect(String... rows) {
    assertThat(rig.maintain().column("strategy")).doesNotContain("rebuild");
    ALGORITHMS.forEach(view -> assertThat(rig.rows(view)).as(view).containsExactly(rows));
  }
}
