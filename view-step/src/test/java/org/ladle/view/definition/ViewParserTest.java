package org.ladle.view.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.Test;
import org.ladle.core.LadleException;

public class ViewParserTest {
  @Test
  public void readsTablesColumnsAndConditions() {
    ParsedView view =
        ParsedView.of(
            """
            SELECT C.Name, o."Total" * 2 AS Twice FROM crm.customers c



            JOIN shop.public."Orders" o ON o.customer = c.id AND o.id > 1 WHERE c.note <> '\n\n\n';
            """);

    assertThat(view.sources()).containsExactly("crm", "shop");
    assertThat(view.tables.get(1).schema).contains("public");
    assertThat(view.tables.get(1).table).isEqualTo("Orders");
    assertThat(view.outputs).map(Map.Entry::getKey).containsExactly("name", "twice");
    assertThat(view.outputs.get(1).getValue().sql(name -> "<" + name.column + ">"))
        .isEqualTo("<Total> * 2");
    assertThat(view.where.equalities).map(Term::toString).containsExactly("o.customer = c.id");
    assertThat(view.where.others)
        .map(Term::toString)
        .containsExactly("o.id > 1", "c.note <> '\n\n\n'");
  }

  @Test
  public void commentsChangeNoTextAndCountForNoDepth() {
    for (String comment :
        List.of(
            "/* it's */",
            "/* 5\" */",
            "/* -- */",
            "-- it's\n",
            "-- it's\r",
            "/*" + "(".repeat(20) + "*/")) {
      ParsedView view =
          ParsedView.of("SELECT " + comment + " x || 'a\nb' AS \"y\"\n\n\n\nFROM a.t");
      assertThat(view.outputs.get(0).getValue()).as(comment).hasToString("x || 'a\nb'");
    }
    String deep = "(".repeat(13) + "x" + ")".repeat(13);
    refused("SELECT /* it's */ " + deep + " || 'a' AS y FROM a.t", "more than 12 deep");
  }

  @Test
  public void escapeStringsStayAsWritten() {
    for (String text : List.of("E'a\\nb'", "'a\\'", "'it''s'", "E'it''s'", "E'a\\\\'")) {
      ParsedView view = ParsedView.of("SELECT " + text + " || 'a\nb' AS y FROM a.t");
      assertThat(view.outputs.get(0).getValue()).hasToString(text + " || 'a\nb'");
    }
  }

  @Test
  public void equalityUnderOrOrNotIsNoJoin() {
    for (String condition :
        new String[] {
          "p.x = q.x AND p.y IN (1, 2) OR p.z = 1",
          "p.z = 1 OR p.y BETWEEN 1 AND 2 AND p.x = q.x",
          "p.x = q.x AND p.y LIKE 'a' OR p.z IS NULL",
          "p.x = q.x AND p.y IS DISTINCT FROM 1 OR p.z",
          "NOT p.x = q.x",
          "p.x[1] = q.x",
          "p.x = true"
        }) {
      ParsedView view = ParsedView.of("SELECT p.x FROM a.t p, b.t q WHERE " + condition);
      assertThat(view.where.equalities).as(condition).isEmpty();
      assertThat(view.where.others).map(Term::toString).containsExactly(condition);
    }
  }

  @Test
  public void everythingElseIsRefusedByName() {
    refused("SELECT DISTINCT ON (x) x FROM a.t", "DISTINCT ON is not supported");
    refused("SELECT x FROM a.t GROUP BY ROLLUP (x)", "ROLLUP(x) is not");
    refused("SELECT x FROM a.t GROUP BY GROUPING SETS ((x), ())", "GROUPING SETS");
    refused("SELECT x FROM a.t WHERE EXISTS (SELECT count(*) FROM b.u)", "with one table and no");
    refused("SELECT x FROM a.t WHERE EXISTS (SELECT 1 FROM b.u, b.v)", "with one table and no");
    refused("SELECT x FROM a.t WHERE EXISTS (SELECT 1 FROM b.u LIMIT 0)", "LIMIT is not");
    refused(
        "SELECT x FROM a.t WHERE EXISTS (SELECT 1 FROM b.u WHERE EXISTS (SELECT 1 FROM b.v))",
        "The subquery");
    refused("SELECT x FROM a.t ORDER BY x", "ORDER BY is not");
    refused("SELECT x FROM a.t LIMIT 1", "LIMIT is not");
    refused("SELECT x FROM a.t FOR UPDATE", "FOR UPDATE is not");
    refused("SELECT x INTO u FROM a.t", "INTO is not");
    refused("WITH w AS (SELECT 1) SELECT x FROM a.t", "WITH is not");
    refused("SELECT x FROM a.t UNION ALL SELECT x FROM b.t", "UNION ALL is not");
    refused("SELECT x FROM a.t RIGHT JOIN b.u ON x = y", "RIGHT JOIN is not");
    refused("SELECT x FROM a.t FULL OUTER JOIN b.u ON x = y", "FULL OUTER JOIN is not");

    refused("SELECT x FROM a.t NATURAL JOIN b.u", "NATURAL is not");
    refused("SELECT x FROM a.t WHERE x IN (SELECT y FROM b.u)", "The subquery");
    refused("SELECT x FROM a.t WHERE x = ANY (SELECT y FROM b.u)", "The subquery");
    refused("SELECT x FROM (SELECT x FROM a.t) s", "The subquery");
    refused("SELECT x FROM generate_series(1, 2) x", "generate_series(1, 2) x is not");
    refused("SELECT x FROM a.t TABLESAMPLE SYSTEM (1)", "TABLESAMPLE");

    refused("SELECT x + 1 FROM a.t", "x + 1 has no name");

    refused("SELECT x FROM a.t, b.t", "Two tables are called \"t\"");
    refused("SELECT x FROM t", "\"t\" does not name a table in a source");
    refused("SELECT 1 AS x", "not a single SELECT");
    refused("DELETE FROM a.t", "not a single SELECT");
    refused("SELECT x FROM a.t; SELECT x FROM a.t", "not a single SELECT");
    refused("SELECT x,\nFROM WHERE", "cannot be read");
    refused("SELECT 'x FROM a.t", "cannot be read");
    refused("SELECT " + "(".repeat(40) + "x" + ")".repeat(40) + " FROM a.t", "nested more than");
  }

  @Test
  public void wholeRowAsAnArgumentIsRefusedWithItsCure() {
    refused("SELECT count(o.*) FROM a.t o", "count(o.*) is not supported: it takes a whole row");
    refused("SELECT count(o.*) FILTER (WHERE x > 1) AS n FROM a.t o", "a column that it joins by");
    refused("SELECT x FROM a.t o WHERE to_jsonb(o.*) IS NULL", "to_jsonb(o.*) is not supported");
    assertThat(ParsedView.of("SELECT t.* FROM a.t WHERE EXISTS (SELECT u.* FROM b.u)").sources())
        .containsExactly("a", "b");
  }

  @Test
  public void aggregateOfSeveralValuesIsRefusedWithItsCure() {
    refused("SELECT count(DISTINCT (x, y)) FROM a.t", "count(DISTINCT (x, y)) is not supported");
    for (String call :
        List.of(
            "COUNT(DISTINCT ((x, y)))",
            "count(DISTINCT ROW(x, y))",
            "count(DISTINCT x, y)",
            "count(DISTINCT (x, y)) FILTER (WHERE x > 1)")) {
      refused("SELECT " + call + " AS n FROM a.t", "write count(DISTINCT ARRAY[a, b])");
    }
    assertThat(ParsedView.of("SELECT count((x, y) = (1, 2)), max((x)) FROM a.t").outputs)
        .hasSize(2);
  }

  @Test
  public void messagesShowAnExistsAsItWasWritten() {
    String exists = "EXISTS (SELECT 1 FROM b.u WHERE u.x = t.x AND u.y <> '$1')";
    refused("SELECT " + exists + " FROM a.t", "The column (" + exists + ") has no name");
    refused("SELECT x FROM a.t WHERE x IN (SELECT x FROM a.v WHERE " + exists + ")", exists);
    refused("SELECT x FROM a.t GROUP BY ROLLUP (x, " + exists + ")", exists);
    assertThat(ParsedView.of("SELECT x FROM a.t WHERE " + exists).where.others)
        .map(Term::toString)
        .containsExactly(exists);
    assertThat(ParsedView.of("SELECT x FROM a.t WHERE ladle_exists_0 AND " + exists).where.others)
        .map(Term::toString)
        .containsExactly("ladle_exists_0", exists);
  }

  @Test(timeout = 300_000)
  public void definitionPastTheLimitsIsRefused() {
    String nested = "t.x";
    for (int depth = 1; depth <= 12; depth++) {
      nested = "CASE WHEN t.x > " + depth + " THEN " + nested + " ELSE 0 END";
    }
    assertThat(ParsedView.of("SELECT " + nested + " AS y FROM a.t t").outputs).hasSize(1);
    refused("SELECT (" + nested + ") AS y FROM a.t t", "more than 12 deep");
    refused(
        "SELECT t.x FROM a.t t WHERE t.x IN (1" + ", 12345".repeat(10_000) + ")",
        "50,000 characters");
    refused("SELECT t.x FROM a.t t WHERE t.x > 0" + " AND t.x > 0".repeat(500), "500 conditions");
  }

  private static void refused(String sql, String reason) {
    assertThatThrownBy(() -> ParsedView.of(sql))
        .as(sql)
        .isInstanceOf(LadleException.class)
        .hasMessageContaining(reason);
  }
}
