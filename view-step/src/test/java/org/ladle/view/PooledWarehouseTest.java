package org.ladle.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.ladle.core.StoppedException;
import org.ladle.core.step.Connector;
import org.ladle.core.testing.MemoryHost;

/** A warehouse connection that a pool lends goes back as it came. */
public class PooledWarehouseTest {
  @Rule public final Rig rig = new Rig();
  private final Deque<Connection> idle = new ArrayDeque<>();

  @Before
  public void installThroughAPool() {
    rig.connectors.put("warehouse", new Pool());
    rig.customersAndOrders().c.execute("CREATE TABLE t (s text COLLATE ucs_basic)");
    rig.view("w", "SELECT upper(s) AS s FROM c.t").install();
    rig.b.execute("UPDATE orders SET total = 6");
  }

  @After
  public void closeThePool() throws SQLException {
    for (Connection connection : idle) {
      connection.close();
    }
  }

  @Test
  public void nextRunCanUseTheSameConnection() {
    rig.maintain();

    assertThat(rig.rows("v")).containsExactly("Ann|6");
    assertNothingIsLeft();
  }

  @Test
  public void failedRunKeepsNoLock() {
    rig.warehouse.execute("DELETE FROM v");

    assertThatThrownBy(rig::maintain).hasMessageContaining("lacks rows");

    assertNothingIsLeft();
  }

  @Test
  public void stoppedRunKeepsNoLock() {
    MemoryHost host = rig.host("maintain");
    host.outlet = row -> host.stopped = true;

    assertThatThrownBy(host::run).isInstanceOf(StoppedException.class);

    assertNothingIsLeft();
  }

  private void assertNothingIsLeft() {
    assertThat(idle).isNotEmpty();
    assertThat(rig.warehouse.leftovers()).isEmpty();
    assertThat(rig.warehouse.rows("SELECT FROM pg_collation WHERE collname ~ '^ladle_'")).isEmpty();
  }

  private final class Pool implements Connector {
    @Override
    public String name() {
      return "warehouse";
    }

    @Override
    public Connection open() throws SQLException {
      Connection real = idle.isEmpty() ? rig.warehouse.open() : idle.pop();
      return (Connection)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Connection.class},
              (proxy, method, arguments) -> {
                try {
                  return method.getName().equals("close")
                      ? giveBack(real)
                      : method.invoke(real, arguments);
                } catch (InvocationTargetException e) {
                  throw e.getCause();
                }
              });
    }

    private boolean giveBack(Connection real) throws SQLException {
      if (!real.getAutoCommit()) {
        real.rollback();
      }
      return idle.add(real);
    }
  }
}
