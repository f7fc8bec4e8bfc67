package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.After;
import org.junit.Test;
import org.ladle.core.StoppedException;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.Waiting;
import org.postgresql.PGConnection;

/** Connections from a pool, such as a JNDI source's, that resets nothing by itself. */
public class PooledConnectionTest extends LoaderTestBase {
  private static final String ROWS = "INSERT INTO t VALUES (1, 'a', '10:00'), (2, 'b', '10:00')";
  private static final String MYSQL_STATE =
      "SELECT @@time_zone, @@sql_mode, @@net_write_timeout, @@lock_wait_timeout, @@innodb_lock_wait_timeout,"
          + " @@character_set_client, @@collation_connection, database(), release_all_locks()";

  private final List<Pool> pools = new ArrayList<>();

  @After
  public void closePools() {
    pools.forEach(pool -> pool.came.keySet().forEach(each -> Waiting.run(each::close)));
  }

  @Test
  public void mySqlTargetGoesBackAsItCameAfterLoadsAFailureAndAStop() {
    TestMySql.fresh("src");
    Db dwh = TestMySql.fresh("dwh");
    dwh.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(2), ts datetime)");
    source(T + "; " + ROWS);
    for (Db database : List.of(dwh, TestMySql.withOldDriver("dwh", "src"))) {
      Pool pool = new Pool(database, MYSQL_STATE);
      for (String value : List.of("ä", "b")) {
        source("UPDATE t SET v = '" + value + "'");
        assertThat(summary(pool.db().serve(loader("schema=dwh", DELETING)).run()).get("changed"))
            .isEqualTo(2);
        pool.assertAllAreAsTheyCame();
      }
      source("UPDATE t SET v = 'too long'");
      assertThatThrownBy(() -> pool.db().serve(loader("schema=dwh")).run())
          .hasMessageContaining("Column \"v\"");
      pool.assertAllAreAsTheyCame();
      source("UPDATE t SET v = 'c'");
      assertStops(pool, loader("schema=dwh"), "UPDATE ");
    }
  }

  @Test
  public void mySqlSourceGoesBackAsItCame() {
    Db src = TestMySql.fresh("src");
    src.execute(T + "; " + ROWS);
    assertSourceGoesBack(new Pool(src, MYSQL_STATE));
  }

  @Test
  public void genericSourceGoesBackAsItCame() {
    Db src = Db.at("src", "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    src.execute(T + "; " + ROWS);
    assertSourceGoesBack(new Pool(src, "SELECT lock_timeout()"));
  }

  @Test
  public void postgresGoesBackAsItCameAfterALoadAndAStop() {
    source(T + "; " + ROWS);
    String state =
        "SELECT current_setting('TimeZone'), current_setting('application_name'),"
            + " (SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid())";
    assertSourceGoesBack(new Pool(new Db("src", () -> SRC.openAs("postgres")), state));
    source("UPDATE t SET v = 'c'");
    assertStops(new Pool(new Db("dwh", () -> DWH.openAs("postgres")), state), loader(), "UPDATE ");
  }

  @Test
  public void connectionThatIsLeftInTheMiddleOfItsRowsIsNotUsedAgain() {
    both(T);
    source("INSERT INTO t SELECT g, 'v', '10:00' FROM generate_series(1, 9999) g");
    Pool pool = new Pool(new Db("src", () -> SRC.openAs("postgres")), "SELECT 1");
    MemoryHost input = pool.db().serve(input());
    input.outlet =
        row -> {
          throw new StoppedException();
        };
    assertThatThrownBy(input::run).isInstanceOf(StoppedException.class);
    assertThat(pool.came.keySet()).allMatch(each -> Waiting.get(each::isClosed));
  }

  private static void assertSourceGoesBack(Pool pool) {
    DWH.execute(T);
    assertThat(summary(pool.db().serve(loader()).run()).counts()).isEqualTo("inserted=2");
    pool.assertAllAreAsTheyCame();
  }

  private static void assertStops(Pool pool, MemoryHost host, String atStatement) {
    Intercept.statements(pool.db(), sql -> host.stopped |= sql.contains(atStatement)).serve(host);
    assertThatThrownBy(host::run).isInstanceOf(StoppedException.class);
    pool.assertAllAreAsTheyCame();
  }

  private final class Pool {
    private final Db database;
    private final String stateQuery;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
    private final Map<Connection, List<Object>> came = new ConcurrentHashMap<>();

    Pool(Db database, String stateQuery) {
      this.database = database;
      this.stateQuery = stateQuery;
      pools.add(this);
    }

    Db db() {
      return new Db(database.name(), this::borrow);
    }

    void assertAllAreAsTheyCame() {
      assertThat(idle).containsExactlyInAnyOrderElementsOf(came.keySet());
      came.forEach((each, state) -> assertThat(Waiting.get(() -> state(each))).isEqualTo(state));
    }

    private Connection borrow() throws SQLException {
      Connection real = idle.isEmpty() ? database.open() : idle.pop();
      if (!came.containsKey(real)) {
        came.put(real, state(real));
      }
      return Intercept.calls(
          Connection.class,
          real,
          (method, arguments, call) -> method.equals("close") ? idle.add(real) : call.call());
    }

    private List<Object> state(Connection connection) throws SQLException {
      List<Object> state =
          new ArrayList<>(
              List.of(connection.getAutoCommit(), connection.getTransactionIsolation()));
      if (connection instanceof PGConnection postgres) {
        state.add(postgres.getPrepareThreshold());
      }
      try (ResultSet row = connection.createStatement().executeQuery(stateQuery)) {
        row.next();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
          state.add(row.getString(i));
        }
      }
      return state;
    }
  }
}
