package org.ladle.hop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hop.core.database.Database;
import org.apache.hop.core.database.DatabaseMeta;
import org.apache.hop.core.exception.HopDatabaseException;
import org.apache.hop.core.exception.HopException;
import org.apache.hop.core.logging.LoggingObject;
import org.junit.Test;

public class HopConnectorTest {
  private final Bench bench = new Bench();
  private final DatabaseMeta definition = new DatabaseMeta();
  private final List<String> calls = new ArrayList<>();

  @Test
  public void preferredSchemaHasItsVariablesResolved() throws HopException {
    bench.engine.setVariable("STAGE", "test");
    bench.engine.setVariable("NOTHING", "");

    assertThat(preferredSchema("dwh_${STAGE}")).contains("dwh_test");
    assertThat(preferredSchema("${NOTHING}")).isEmpty();
    assertThat(preferredSchema(" ")).isEmpty();
    assertThat(preferredSchema(null)).isEmpty();
  }

  private Optional<String> preferredSchema(String typed) throws HopException {
    definition.setName("warehouse");
    definition.setPreferredSchemaName(typed);
    bench.metadata.getSerializer(DatabaseMeta.class).save(definition);
    return new HopConnector("warehouse", bench.engine, bench.metadata).preferredSchema();
  }

  @Test
  public void closingEndsTheTunnelAndCommitsNothing() throws Exception {
    HopConnection.open(new Tunnelled(true)).close();

    assertThat(calls).containsExactly("close", "end the tunnel");
  }

  @Test
  public void abortingEndsTheTunnel() throws Exception {
    HopConnection.open(new Tunnelled(true)).abort(Runnable::run);

    assertThat(calls).startsWith("abort").endsWith("end the tunnel");
  }

  @Test
  public void failedLoginEndsTheTunnel() {
    assertThatThrownBy(() -> HopConnection.open(new Tunnelled(false)))
        .hasMessageContaining("Wrong password");

    assertThat(calls).containsExactly("end the tunnel");
  }

  @Test
  public void driversFailureArrivesAsItWasThrown() throws Exception {
    try (Connection connection = HopConnection.open(new Tunnelled(true))) {
      assertThatThrownBy(connection::rollback).isInstanceOf(SQLException.class).hasMessage("Gone");
    }
  }

  /** Hop from 2.18 on, which ends a tunnel only in {@code closeConnectionOnly}. */
  private final class Tunnelled extends Database {
    private final boolean loginWorks;

    Tunnelled(boolean loginWorks) {
      super(new LoggingObject("test"), bench.engine, definition);
      this.loginWorks = loginWorks;
    }

    @Override
    public void connect() throws HopDatabaseException {
      if (!loginWorks) {
        throw new HopDatabaseException("Wrong password");
      }
      setConnection(
          (Connection)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Connection.class},
                  (proxy, method, arguments) -> {
                    calls.add(method.getName());
                    if (method.getName().equals("rollback")) {
                      throw new SQLException("Gone");
                    }
                    return null;
                  }));
    }

    @Override
    public synchronized void closeConnectionOnly() throws HopDatabaseException {
      super.closeConnectionOnly();
      calls.add("end the tunnel");
    }
  }
}
