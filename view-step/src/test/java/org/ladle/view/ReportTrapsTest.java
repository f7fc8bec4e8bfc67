package org.ladle.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.ladle.core.step.RunContext;

/** Where an aggregate or an outer join could differ from PostgreSQL's own answer. */
public class ReportTrapsTest {
  @Rule public final Rig rig = new Rig();

  private final Reference reference = new Reference(rig);

  @Test
  public void sumsAndAveragesHaveTheScaleAndTypeOfTheValuesThatRemain() {
    reference.execute(
        "a",
        """
      CREATE TABLE t (id int, g text, n numeric, i int, b bigint, d interval, m money);
      INSERT INTO t VALUES (1, NULL, 1.5, 1, 9223372036854775807, '1 mon', 1.25),
        (2, NULL, 2.12345678901234567890123, 2, 9223372036854775807, '24:00', 2),
        (3, NULL, 'NaN', 2, 1, '1 day', NULL), (4, 'x', NULL, NULL, NULL, NULL, NULL),
        (5, 'y', 'Infinity', 0, 0, '0', 0), (6, 'y', '-Infinity', 0, 0, '0', 0),
        (7, 'y', 0.000, 0, 0, '0', 0)
      """);
    String all =
        "count(*), count(n) AS c, sum(n), avg(n), sum(i) AS si, avg(i) AS ai, sum(b) AS sb, avg(b) AS ab, sum(d) AS sd, avg(d) AS ad, sum(m) AS sm, max(m), min(n),"
            + " count(DISTINCT d) AS ds, sum(DISTINCT i) AS di, avg(DISTINCT i) AS da, count(DISTINCT m) AS dm, count(*) FILTER (WHERE i > 1) AS f FROM a.t";
    reference.views("SELECT g, " + all + " GROUP BY g", "SELECT " + all).install();
    for (int id : new int[] {3, 2, 5, 6, 4, 1, 7}) {
      reference.execute("a", "DELETE FROM t WHERE id = " + id).maintain();
    }
    assertThat(rig.rows("v0")).isEmpty();
    assertThat(rig.rows("v1")).singleElement().asString().startsWith("0|0|null|null|");
  }

  @Test
  public void floatSumsAreExactAndDoNotDrift() {
    reference.execute(
        "a",
        "CREATE TABLE t (id int, f float8, r real); INSERT INTO t VALUES (1, 0.1, 0.1), (2, 0.2, 0.2)");
    reference.views("SELECT sum(f), avg(f), sum(r) AS sr, avg(r) AS ar, max(f) FROM a.t").install();
    reference
        .execute("a", "INSERT INTO t VALUES (3, 1e150, 1e30), (4, 'NaN', '-Infinity')")
        .maintain();
    reference.execute("a", "DELETE FROM t WHERE id = 4").maintain();
    reference.execute("a", "DELETE FROM t WHERE id = 3").maintain();
    assertThat(rig.rows("v0").get(0)).startsWith("0.30000000000000004|");
    reference.execute("a", "DELETE FROM t; INSERT INTO t VALUES (1, -5e-324, -1e-45)").maintain();
  }

  @Test
  public void groupIsSpeltAsOneOfItsRemainingRows() {
    String caseless =
        "CREATE COLLATION caseless (PROVIDER = icu, LOCALE = 'und-u-ks-level2', DETERMINISTIC = false);";
    reference.execute(
        "a",
        caseless
            + "CREATE TABLE t (id int, n numeric, s text COLLATE caseless); INSERT INTO t VALUES (1, 1.0, 'A'), (2, 1.0, 'A')");
    reference
        .views(
            "SELECT n, s, count(*), max(n) FROM a.t GROUP BY n, s",
            "SELECT DISTINCT n, s FROM a.t",
            "SELECT count(DISTINCT n) AS n, count(DISTINCT s) AS s FROM a.t")
        .install();
    reference.execute("a", "INSERT INTO t VALUES (3, 1.00, 'a')");
    rig.maintain();
    assertThat(List.of("v0", "v1", "v2"))
        .flatMap(rig::rows)
        .containsExactly("1.0|A|3|1.0", "1.0|A", "1|1");
    reference.execute("a", "DELETE FROM t WHERE id < 3").maintain();
    rig.run("verify");
  }

  @Test
  public void extremesOfTextFollowItsCollationAtAnyLength() {
    reference.execute(
        "a",
        """
      CREATE TABLE t (id int, icu varchar(9) COLLATE "und-x-icu", c text COLLATE "C", own text,
        fixed char(3), list int[]);
      INSERT INTO t SELECT i, s, s, s, s, ARRAY[i] FROM unnest('{a,B,c,D}'::text[]) WITH ORDINALITY u (s, i)
      """);
    reference
        .views(
            "SELECT min(icu), max(icu), max(c) AS c, max(own) AS own, max(fixed) AS f, max(list) AS l, max(icu COLLATE \"C\") AS named, max(icu || 'x') > 'd' AS late FROM a.t",
            "SELECT icu, count(*) FROM a.t GROUP BY icu HAVING icu < 'c' AND min(c) < 'b'")
        .install();
    reference
        .execute(
            "a",
            "INSERT INTO t (id, own) SELECT 9, 'z' || string_agg(md5(i::text), '') FROM generate_series(1, 500) i")
        .maintain();
    reference.execute("a", "DELETE FROM t WHERE id IN (1, 4, 9)").maintain();
  }

  @Test
  public void groupsMayBeExpressionsNumbersNamesAndPrimaryKeys() {
    reference.execute(
        "a",
        """
      CREATE TABLE t (id int PRIMARY KEY, x int, y int, at timestamptz, name text);
      INSERT INTO t VALUES (1, 1, 2, '2024-01-31 23:30+00', 'sum(x)'), (2, 2, 1, '2024-01-31 22:30+00', 'b'), (3, 0, 0, NULL, 'b')
      """);
    reference
        .views(
            "SELECT date_trunc('month', at AT TIME ZONE 'Europe/Berlin') AS month, count(*) FROM a.t GROUP BY month",
            "SELECT DATE_TRUNC('month', t.at, 'Europe/Berlin') AS month, sum(x) FROM a.t GROUP BY date_trunc('month', at, 'Europe/Berlin')",
            "SELECT 6 / (x + y) AS q, sum(x) * 2 AS s FROM a.t GROUP BY x + y HAVING x + y <> 0",
            "SELECT x + y * id AS q FROM a.t GROUP BY x + y, x, y, id",
            "SELECT y AS x, count(*) FROM a.t GROUP BY x, 1",
            "SELECT id, upper(name), max(x), 'sum(x)' AS note FROM a.t GROUP BY (id)",
            "SELECT CASE WHEN x > 1 THEN 'big' ELSE 'small' END AS size, 'all' AS scope, count(*) FROM a.t GROUP BY 1, 2",
            "SELECT DISTINCT count(*) FROM a.t GROUP BY name",
            "select count(distinct (x + y) * 2) as a, count(distinct(x)) filter (where y > 0) as b, sum(all x), (sum(x))::float8 / nullif(count(*), 0) as c from a.t group by ()",
            "SELECT x::bit(3) & y::bit(3) AS bits, count(*) FROM a.t GROUP BY 1",
            "SELECT extract(year FROM at AT TIME ZONE 'UTC') AS year, x > 1 AS big, count(*) FROM a.t GROUP BY extract(year FROM at AT TIME ZONE 'UTC'), x > 1",
            "SELECT 1 AS one FROM a.t HAVING count(*) > 3")
        .install();
    reference
        .execute("a", "INSERT INTO t VALUES (4, 3, 0, '2024-02-01 00:00+00', 'sum(x)')")
        .maintain();
    reference.execute("a", "UPDATE t SET name = 'c', x = 5 WHERE id = 1").maintain();
  }

  @Test
  public void arrayCountsCombinationsAsARowWould() {
    reference.execute(
        "a",
        "CREATE TABLE t (x int, y text); INSERT INTO t VALUES (1, 'a'), (1, 'a'), (1, NULL), (1, NULL), (NULL, NULL)");
    reference.views("SELECT count(DISTINCT ARRAY[x::text, y]) FROM a.t").install();
    reference
        .execute("a", "DELETE FROM t WHERE y = 'a'; INSERT INTO t VALUES (NULL, '1'), (2, 'b')")
        .maintain();
    assertThat(rig.rows("v0"))
        .isEqualTo(rig.a.rows("SELECT count(DISTINCT (x, y)) FROM t"))
        .containsExactly("4");
  }

  @Test
  public void starAndUsingGivePostgresColumns() {
    reference.execute(
        "a",
        "CREATE TABLE t (name text, k int); INSERT INTO t VALUES ('p', 1), ('q', 3), ('r', NULL)");
    reference.execute(
        "b",
        "CREATE TABLE u (k numeric, note json); INSERT INTO u VALUES (1.0, '{}'), (NULL, '[]')");
    reference.execute("c", "CREATE TABLE w (k bigint, size int); INSERT INTO w VALUES (3, 1)");
    reference
        .views(
            "SELECT * FROM a.t LEFT JOIN b.u USING (k) LEFT JOIN c.w USING (k)",
            "SELECT k / 2 AS half, u.* FROM a.t LEFT JOIN b.u USING (k)",
            "SELECT *, EXISTS (SELECT 1 FROM b.u WHERE u.k = w.k) AS known FROM c.w JOIN a.t USING (k)")
        .install();
    reference.execute("b", "UPDATE u SET k = 3.00 WHERE k = 1").maintain();

    rig.c.execute("ALTER TABLE w ADD added int DEFAULT 7");
    reference.execute("c", "INSERT INTO w VALUES (1, 2)").maintain();
    rig.install();
    assertThat(rig.warehouse.rows("SELECT added FROM v2")).containsExactly("7", "7");
  }

  @Test
  public void truncateAndUninstallTakeTheCountsAlong() {
    reference
        .execute("a", "CREATE TABLE t AS SELECT 1 AS k")
        .execute("b", "CREATE TABLE u AS SELECT 1 AS k")
        .execute("c", "CREATE TABLE w (k int)");
    reference
        .views(
            "SELECT count(u.k), max(t.k) FROM a.t LEFT JOIN b.u ON u.k = t.k",
            "SELECT count(*) FROM c.w")
        .install();
    reference.execute("b", "TRUNCATE u");
    assertThat(rig.maintain().column("strategy")).containsExactly("rebuild");
    reference.execute("c", "INSERT INTO w VALUES (1), (1)");
    reference.execute("b", "INSERT INTO u VALUES (1), (1)").maintain();
    rig.run("uninstall");
    assertThat(rig.warehouse.rows("SELECT FROM pg_tables WHERE schemaname = 'public'")).isEmpty();
  }

  @Test
  public void changeReadsNeitherTheRestOfItsGroupNorItsOtherMatches() {
    reference
        .execute("a", "CREATE TABLE t AS SELECT 1 AS k")
        .execute("b", "CREATE TABLE u AS SELECT 1 AS k, i FROM generate_series(1, 5000) i");
    reference
        .views(
            "SELECT t.k, max(i), count(DISTINCT i) FROM a.t LEFT JOIN b.u ON u.k = t.k GROUP BY t.k")
        .install();
    reference.execute("b", "DELETE FROM u WHERE i = 5000");
    String countReads =
        "CREATE TABLE reads AS SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables WHERE relname ~ '^ladle_[0-9]';";
    rig.tap("warehouse", sql -> sql.contains("ON CONFLICT (view_name") ? countReads + sql : sql);
    assertThat(rig.maintain().counters.get(RunContext.Counter.INPUT)).isEqualTo(2);
    assertThat(Long.parseLong(rig.warehouse.value("TABLE reads"))).isBetween(1L, 100L);
    reference.check();
  }

  @Test
  public void columnsNamedLikeLadlesOwnAreTheUsers() {
    String exists = "EXISTS (SELECT 1 FROM b.u WHERE u.id = t.id";
    reference
        .execute(
            "a",
            "CREATE TABLE t (id int, ladle_exists_0 int); INSERT INTO t VALUES (1, NULL), (2, 7)")
        .execute("b", "CREATE TABLE u (id int, ladle_exists_1_0 int); INSERT INTO u VALUES (1, 5)")
        .views(
            "SELECT id FROM a.t WHERE " + exists + ")",
            "SELECT id, LADLE_EXISTS_0 AS x FROM a.t WHERE NOT " + exists + ")",
            "SELECT id FROM a.t WHERE " + exists + " AND ladle_exists_1_0 = 5)",
            "SELECT id AS n, id AS v1, id AS r, id AS s, id AS x0, id AS a0c1 FROM a.t")
        .install();
    reference.execute("b", "UPDATE u SET id = 2").maintain();
    reference.execute("a", "DELETE FROM t WHERE id = 2").maintain();
  }

  @Test
  public void nameInTheExactCaseComesFirst() {
    reference
        .execute(
            "a",
            "CREATE TABLE t (id int, land text, \"Kind\" text); INSERT INTO t VALUES (1, 'de', 'x'), (2, 'DE', 'X')")
        .execute(
            "b",
            "CREATE TABLE u (id int, \"Land\" text); INSERT INTO u VALUES (1, 'DE'), (2, 'fr')")
        .views(
            "SELECT upper(land) AS \"Land\", count(*) FROM a.t GROUP BY \"Land\"",
            "SELECT upper(\"Kind\") AS kind, count(*) FROM a.t GROUP BY kind",
            "SELECT id FROM a.t WHERE EXISTS (SELECT 1 FROM b.u WHERE u.id = t.id AND land = 'DE')",
            "SELECT id FROM a.t WHERE EXISTS (SELECT 1 FROM b.u WHERE u.id = t.id AND \"Land\" = 'DE')")
        .install();
  }
}
