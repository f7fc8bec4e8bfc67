package org.ladle.checks.pdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.junit.After;
import org.junit.Test;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.step.Connector;
import org.ladle.core.step.RunContext;
import org.ladle.core.step.Surroundings;
import org.ladle.database.TestPostgres;
import org.ladle.kettle.KettleSurroundings;
import org.pentaho.di.core.database.DatabaseMeta;

public class ConnectionsTest {
  private final Canvas canvas = new Canvas();
  private final TestPostgres database = new TestPostgres("db");
  private final DatabaseMeta definition = Canvas.connection("db", database);

  @After
  public void dropDatabase() {
    database.close();
  }

  private Connector connector() {
    canvas.meta.addDatabase(definition);
    Probe probe = new Probe((surroundings, context) -> {});
    return KettleSurroundings.designing(
            probe, SettingValues.EMPTY, canvas.meta, canvas.add("probe", probe))
        .connections()
        .get(0);
  }

  @Test
  public void pooledConnectionIsOpenedAfresh() throws SQLException {
    definition.setUsingConnectionPool(true);
    definition.setInitialPoolSize(1);
    definition.setMaximumPoolSize(2);
    Connector connector = connector();
    for (int i = 0; i < 3; i++) {
      try (Connection connection = connector.open();
          var statement = connection.createStatement()) {
        assertThat(statement.executeUpdate("create temporary table left_behind as select 1"))
            .isOne();
      }
    }
    assertThat(definition.isUsingConnectionPool()).isTrue();
  }

  @Test
  public void parameterDefaultsFillTheConnectionBeforeARun() throws Exception {
    definition.setDBName("${DATABASE}");
    canvas.meta.addParameterDefinition("DATABASE", database.database(), "");

    try (Connection connection = connector().open()) {
      assertThat(connection.getCatalog()).isEqualTo(database.database());
    }
  }

  @Test
  public void preferredSchemaHasItsVariablesResolved() {
    definition.setPreferredSchemaName("${SCHEMA}");
    canvas.meta.setVariable("SCHEMA", "dwh");

    assertThat(connector().preferredSchema()).contains("dwh");
  }

  @Test
  public void blankPreferredSchemaIsNone() {
    canvas.meta.setVariable("BLANK", " ");
    Connector connector = connector();
    assertThat(connector.preferredSchema()).isEmpty();

    definition.setPreferredSchemaName("${BLANK}");

    assertThat(connector.preferredSchema()).isEmpty();
  }

  @Test
  public void failureGivesTheServersWordsAndState() {
    definition.setDBName("absent");

    assertThatThrownBy(connector()::open)
        .hasMessageContaining("absent")
        .extracting("SQLState")
        .isEqualTo("3D000");
  }

  @Test
  public void failureThatQuotesTheUrlHoldsNoPassword() {
    definition.setDBPort("not a port");
    definition.addExtraOption("POSTGRESQL", "password", "hunter2");

    assertThatThrownBy(connector()::open)
        .hasMessageContaining("password=****")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  public void stepsOfOneRunShareObjectsAndCount() throws Exception {
    List<Object> seen = new CopyOnWriteArrayList<>();
    BiConsumer<Surroundings, RunContext> work =
        (surroundings, context) -> {
          seen.add(context.shared("key", Object.class, Object::new));
          context.count(RunContext.Counter.OUTPUT, 3);
          context.count(RunContext.Counter.UPDATED, surroundings.downstreamPeers().size());
        };
    canvas
        .hops(
            canvas.add("first", new Probe(work)),
            canvas.dummy("between"),
            canvas.add("second", new Probe(work)))
        .run();

    assertThat(seen).hasSize(2).containsOnly(seen.get(0));
    assertThat(canvas.running("first").getLinesOutput()).isEqualTo(3);
    assertThat(canvas.running("first").getLinesUpdated()).isOne();
  }
}
