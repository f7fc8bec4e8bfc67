package org.ladle.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.rules.ExternalResource;
import org.ladle.core.step.Connector;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestPostgres;

/** A warehouse and the sources a, b and c, with the settings of one group of views over them. */
final class Rig extends ExternalResource {
  private static final Map<String, TestPostgres> DATABASES = new LinkedHashMap<>();

  final TestPostgres warehouse = database("warehouse");
  final TestPostgres a = database("a");
  final TestPostgres b = database("b");
  final TestPostgres c = database("c");

  /** The connections that the step gets, by name. */
  final Map<String, Connector> connectors = new LinkedHashMap<>(DATABASES);

  final Map<String, String> settings = new LinkedHashMap<>(Map.of("group_name", "g"));
  final List<String> sources = new ArrayList<>(List.of("a", "b", "c"));
  private final Map<String, String> views = new LinkedHashMap<>();
  private final List<String> awaited = new ArrayList<>();

  /** Emptying a database is much quicker than creating one. */
  private static TestPostgres database(String name) {
    return DATABASES.computeIfAbsent(name, TestPostgres::new);
  }

  @Override
  protected void before() {
    for (TestPostgres database : DATABASES.values()) {
      database.execute("ROLLBACK; RESET ROLE; RESET session_replication_role");
      for (String schema : schemas(database)) {
        database.execute("DROP SCHEMA " + schema + " CASCADE");
      }
      database.execute("CREATE SCHEMA public; GRANT ALL ON SCHEMA public TO PUBLIC");
    }
  }

  @Override
  protected void after() {
    assertThat(awaited).as("statements that never came").isEmpty();
  }

  static List<String> schemas(TestPostgres database) {
    return database.rows(
        "SELECT quote_ident(nspname) FROM pg_namespace"
            + " WHERE nspname !~ '^pg_|^information_schema$' ORDER BY 1");
  }

  /** The schema of the one capture in a source. */
  static String capture(TestPostgres source) {
    return source.value("SELECT nspname FROM pg_namespace WHERE nspname ~ '^ladle_'");
  }

  /** Customers in a and orders in b, with the view v over them. Ann has order 10. */
  Rig customersAndOrders() {
    a.execute("CREATE TABLE customers (id int PRIMARY KEY, name text, note text)");
    a.execute("INSERT INTO customers VALUES (1, 'Ann'), (2, 'Bo')");
    b.execute("CREATE TABLE orders (id int PRIMARY KEY, customer int, total numeric)");
    b.execute("INSERT INTO orders VALUES (10, 1, 5)");
    return view(
        "v", "SELECT c.name, o.total FROM a.customers c JOIN b.orders o ON o.customer = c.id");
  }

  Rig view(String name, String sql) {
    return view(name, sql, "");
  }

  Rig view(String name, String sql, String algorithm) {
    views.put(name, tag("name", name) + tag("sql", sql) + tag("algorithm", algorithm));
    return this;
  }

  Rig withoutView(String name) {
    views.remove(name);
    return this;
  }

  Rig set(String setting, String value) {
    settings.put(setting, value);
    return this;
  }

  /** Has each statement on a connection pass through a function before it is sent. */
  Rig tap(String connection, UnaryOperator<String> tap) {
    connectors.put(connection, new Tap(DATABASES.get(connection), tap));
    return this;
  }

  /** Does something once, just before the first statement on a connection that holds this text. */
  Rig before(String connection, String text, Runnable action) {
    boolean[] done = {false};
    awaited.add(text);
    return tap(
        connection,
        sql -> {
          if (!done[0] && sql.contains(text)) {
            done[0] = true;
            awaited.remove(text);
            action.run();
          }
          return sql;
        });
  }

  MemoryHost host(String operation) {
    StringBuilder xml = new StringBuilder(tag("connection", "warehouse"));
    xml.append(tag("operation", operation)).append("<sources>");
    sources.forEach(
        s -> xml.append("<source>" + tag("name", s) + tag("connection", s) + "</source>"));
    xml.append("</sources><views>");
    views.values().forEach(view -> xml.append("<view>" + view + "</view>"));
    xml.append("</views>");
    settings.forEach((name, value) -> xml.append(tag(name, value)));
    MemoryHost host = new MemoryHost(new ViewStep(), xml.toString());
    host.connections.addAll(connectors.values());
    return host;
  }

  MemoryHost run(String operation) {
    return host(operation).run();
  }

  MemoryHost install() {
    return run("install");
  }

  MemoryHost maintain() {
    return run("maintain");
  }

  /** A view's rows, sorted as text. */
  List<String> rows(String view) {
    return warehouse.rows("SELECT * FROM " + view).stream().sorted().toList();
  }

  /** Runs an operation, and gives a view's rows after each of its commits. */
  List<List<String>> states(String operation, String view) {
    List<List<String>> states = new ArrayList<>();
    MemoryHost host = host(operation);
    host.outlet = row -> states.add(rows(view));
    host.run();
    return states;
  }

  private static String tag(String name, String text) {
    return "<" + name + ">" + text.replace("&", "&amp;").replace("<", "&lt;") + "</" + name + ">";
  }
}
