package org.ladle.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.Rule;
import org.junit.Test;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.Copies;
import org.ladle.core.step.Steps;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestConnector;

/** What is refused, or advised, before anything runs. */
public class PlanningTest {
  private static final String JOINED = " FROM a.customers c JOIN b.orders o ON o.customer = c.id";

  @Rule public final Rig rig = new Rig();

  private final Advisor advisor = new ViewStep().advisor();

  @Test
  public void unknownNamesAndUnsafeTablesAreAllReportedAtOnce() {
    rig.customersAndOrders();
    rig.c.execute(
        """
        CREATE VIEW seen AS SELECT 1 AS x; CREATE UNLOGGED TABLE fleeting (x int);
        CREATE TABLE parent (x int); CREATE TABLE child () INHERITS (parent);
        CREATE TYPE pair AS (x int); CREATE TABLE odd (p pair, j json, code char(3), f float8)
        """);
    refused(
        "SELECT x FROM d.t",
        "\"d\" is not a source",
        "SELECT x FROM a.nowhere.t",
        "no table \"nowhere.t\"",
        "SELECT c.total" + JOINED,
        "no column c.total in a.customers c, b.orders o",
        "SELECT id" + JOINED,
        "Several tables have a column id",
        "SELECT name FROM a.customers c, b.orders o WHERE c.id < o.id",
        "No equality between columns joins \"o\"",
        "SELECT name" + JOINED + " AND c.name = o.total",
        "compares text with numeric",
        "SELECT name FROM a.customers JOIN c.odd ON code = name",
        "compares character(3) with text",
        "SELECT name FROM a.customers JOIN c.odd ON f = id",
        "compares double precision with integer",
        "SELECT x.f FROM c.odd x JOIN c.odd y ON x.j = y.j",
        "values of json cannot serve as keys",
        "SELECT p FROM c.odd",
        "has the type pair",
        "SELECT x FROM c.seen",
        "is a view or a foreign table",
        "SELECT x FROM c.fleeting",
        "unlogged or foreign",
        "SELECT x FROM c.parent",
        "Other tables inherit from c.public.parent",
        "SELECT name AS ladle_hash" + JOINED,
        "starts with ladle_");
  }

  @Test
  public void expressionsMustBeImmutableFunctionsOfOneRow() {
    rig.customersAndOrders().a.execute("ALTER TABLE customers ADD since timestamptz");
    refused(
        "SELECT stddev(total) AS s" + JOINED,
        "stddev(total) is an aggregate",
        "SELECT name" + JOINED + " WHERE sum(total) > 1",
        "sum(total) > 1 is an aggregate",
        "SELECT max(now()) AS s" + JOINED,
        "now() is not immutable",
        "SELECT date_trunc('month', since) AS s" + JOINED + " GROUP BY 1",
        "name the zone",
        "SELECT rank() OVER (ORDER BY total) AS s" + JOINED,
        "a window function",
        "SELECT generate_series(1, o.id) AS s" + JOINED,
        "a set of rows",
        "SELECT random() AS s" + JOINED,
        "random() is not immutable",
        "SELECT name FROM a.customers c WHERE random() > 0.5 OR EXISTS (SELECT 1 FROM b.orders p WHERE p.id = c.id)",
        "random() > 0.5 OR (EXISTS (SELECT 1 FROM b.orders p WHERE p.id = c.id)) is not immutable",
        "SELECT to_char(total, '9') AS s" + JOINED,
        "to_char(total, '9') is not immutable",
        "SELECT since::date AS s" + JOINED,
        "since::date is not immutable",
        "SELECT name" + JOINED + " WHERE since < now()",
        "since < now() is not immutable",
        "SELECT name" + JOINED + " WHERE since < 'Today'",
        "since < 'Today' is not immutable",
        "SELECT name" + JOINED + " WHERE total",
        "total cannot be computed",
        "SELECT shout(name) AS s" + JOINED,
        "shout(text) does not exist");
    assertThat(Rig.schemas(rig.a)).containsExactly("public");
  }

  @Test
  public void groupsAndOuterJoinsThatCannotBeKeptAreRefused() {
    rig.customersAndOrders();
    refused(
        "SELECT name, total" + JOINED + " GROUP BY name",
        "total is neither in GROUP BY",
        "SELECT name" + JOINED + " GROUP BY 2",
        "GROUP BY 2 names no column",
        "SELECT *" + JOINED,
        "Two columns are called \"id\"",
        "SELECT sum(total) OVER () AS s" + JOINED,
        "OVER is not supported",
        "SELECT name FROM a.customers c LEFT JOIN b.orders o ON o.id > c.id",
        "joins \"o\"",
        "SELECT name FROM a.customers WHERE EXISTS (SELECT 1 FROM b.orders)",
        "joins \"orders\"",
        "SELECT name FROM a.customers c LEFT JOIN b.orders o ON o.id = c.id AND EXISTS (SELECT 1 FROM b.orders p WHERE p.id = c.id)",
        "ON EXISTS is not");
  }

  @Test
  public void groupsMustSuitTheirTypes() {
    rig.customersAndOrders()
        .c
        .execute("CREATE TYPE size AS ENUM ('s', 'l'); CREATE TABLE t (s size, j json)");
    refused(
        "SELECT max(s) FROM c.t",
        "the order of an enum",
        "SELECT s FROM c.t GROUP BY s HAVING s > 's'",
        "the order of an enum",
        "SELECT DISTINCT j FROM c.t",
        "equality operator for type json",
        "SELECT sum(name)" + JOINED,
        "sum(text) does not exist");
  }

  @Test
  public void everydayExpressionsWork() {
    rig.customersAndOrders()
        .view(
            "v",
            """
            SELECT trim(both 'A' from c.name) || '-' || o.id AS label, -- a comment
              CASE WHEN total BETWEEN 1 AND 9 THEN true ELSE false END AS small,
              substring(name from 1 for o.id - 8) AS "start", coalesce(note, 'today') AS note,
              round(total * 1.19, 1)::numeric(8,2) AS gross, (ARRAY[o.id, c.id])[2] AS second,
              extract(year from DATE '2024-01-01' + o.id) AS year
            """
                + JOINED
                + " WHERE name ILIKE 'a%' AND (o.id IN (10, 11) OR note IS NOT NULL);")
        .install();

    assertThat(rig.rows("v")).containsExactly("nn-10|t|An|today|6.00|1|2024");
  }

  @Test
  public void viewMayJoinSixteenTablesAndHaveANameOf52Bytes() {
    StringBuilder sql = new StringBuilder("SELECT t1.id FROM a.customers t1");
    for (int i = 2; i <= 16; i++) {
      sql.append(" JOIN a.customers t%d ON t%1$d.id = t%d.id".formatted(i, i - 1));
    }
    String name = "v".repeat(52);
    rig.customersAndOrders().view(name, sql.toString()).install();
    rig.a.execute("UPDATE customers SET id = 3 WHERE id = 2");
    assertThat(rig.states("maintain", name)).containsExactly(List.of("1", "3"));
    rig.view(name + "v", "SELECT id FROM a.customers");
    rig.view("w", sql + " JOIN b.orders o ON o.id = t1.id");

    assertThatThrownBy(rig::install)
        .hasMessageContainingAll("more than 52 bytes", "more than 16 tables");
  }

  @Test
  public void expressionWithTooManyValuesIsRefusedWithTheCure() {
    rig.customersAndOrders();
    StringBuilder values = new StringBuilder("0");
    for (int value = 1; value < 7000; value++) {
      values.append(',').append(value);
    }
    refused(
        "SELECT total" + JOINED + " AND total IN (" + values + ")", "Put its values into a table");
  }

  private void refused(String... sqlAndReason) {
    for (int i = 0; i < sqlAndReason.length; i += 2) {
      rig.view("v" + i, sqlAndReason[i]);
    }
    List<String> errors = Steps.errors(new ViewStep(), rig.host("install"));
    assertThat(errors).hasSize(sqlAndReason.length / 2);
    for (int i = 0; i < sqlAndReason.length; i += 2) {
      assertThat(errors.get(i / 2)).contains("View \"v" + i + "\"", sqlAndReason[i + 1]);
    }
  }

  @Test
  public void algorithmMustSuitTheLevelAndTheTables() {
    rig.customersAndOrders().c.execute("CREATE TABLE t (x int)");
    rig.view("w", "SELECT x FROM c.t", "strobe").set("consistency", "complete");

    rig.view("x", "SELECT count(*) FROM b.orders", "strobe");
    assertThatThrownBy(rig::install)
        .hasMessageContainingAll(
            "\"v\" does not use SWEEP",
            "c.public.t has no primary key",
            "Nested SWEEP and SWEEP can");
  }

  @Test
  public void nameOfAnotherTableOrGroupIsRefused() {
    rig.customersAndOrders().install();
    rig.warehouse.execute("CREATE TABLE mine (x int)");
    rig.set("group_name", "h").view("mine", "SELECT id FROM b.orders");

    assertThatThrownBy(rig::install)
        .hasMessageContainingAll("belongs to the group \"g\"", "a table or view public.mine");
  }

  @Test
  public void copiesTransactionsInputAndADeadSourceAreRefusedTogether() {
    rig.customersAndOrders().set("schema", "nowhere");
    rig.connectors.put(
        "b",
        new TestConnector(
            "b",
            () -> {
              throw new SQLException("Connection refused.");
            }));
    MemoryHost host = rig.host("install").feed(RowLayout.EMPTY);
    host.copies = Copies.UNPARTITIONED;
    host.transactional = true;

    assertThatThrownBy(host::run)
        .hasMessageContainingAll(
            "several copies",
            "is transactional",
            "Remove the hop",
            "no schema \"nowhere\"",
            "\"b\" cannot be opened: Connection refused.");
  }

  @Test
  public void emptySettingsNameWhatIsMissing() {
    assertThatThrownBy(new MemoryHost(new ViewStep(), "")::run)
        .hasMessageContainingAll("(connection)", "(group_name)", "There is no view");
  }

  @Test
  public void adviceNamesMissingIndexesUnusedSourcesAndWhatIsTouched() {
    MemoryHost host = rig.customersAndOrders().host("install");

    assertThat(Steps.warnings(new ViewStep(), host))
        .satisfiesExactly(
            index ->
                assertThat(index)
                    .startsWith("b.public.orders has no index that starts with customer"),
            unused -> assertThat(unused).startsWith("No view reads the source \"c\""));
    assertThat(advisor.impact(host))
        .map(i -> i.access() + " " + i.connection() + " " + i.table() + " " + i.column())
        .contains("READ a public.customers name", "WRITE warehouse public.v total")
        .doesNotContain("READ a public.customers note");
    assertThat(advisor.names(host, ViewSettings.SCHEMA, host.settings())).containsExactly("public");
  }

  @Test
  public void sourcesAreProposedFromTheViews() {
    rig.sources.retainAll(List.of("a"));
    MemoryHost host = rig.view("v", "SELECT 1 AS x FROM a.t x, b.t y, erp.t z").host("install");
    List<SettingValues> sources = advisor.propose(host).rows(ViewSettings.SOURCES);

    assertThat(sources)
        .map(row -> row.text(ViewSettings.SOURCE_NAME))
        .containsExactly("a", "b", "erp");
    assertThat(sources)
        .map(row -> row.text(ViewSettings.SOURCE_CONNECTION))
        .containsExactly("a", "b", "");
  }

  @Test
  public void outputFieldsFollowTheOperation() {
    assertThat(fields("maintain")).contains("rows_added", "lag_seconds");
    assertThat(fields("print_ddl")).containsExactly("connection", "statement");
    assertThat(fields("verify")).contains("rows_missing");
  }

  private List<String> fields(String operation) {
    return new ViewStep().output(rig.host(operation), RowLayout.EMPTY, Optional.empty()).names();
  }
}
