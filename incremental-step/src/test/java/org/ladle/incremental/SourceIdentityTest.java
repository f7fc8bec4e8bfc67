package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.util.UUID;
import org.junit.Before;
import org.junit.Test;
import org.ladle.database.Relay;

/** What makes a source another one, whose rows the stored watermark does not speak of. */
public class SourceIdentityTest extends LoaderTestBase {
  private static final String[] QUERY = {
    "source_kind=query", "source_table=", "source_query=SELECT * FROM t"
  };
  private static final String TWO_SCHEMAS =
      "CREATE SCHEMA a; CREATE TABLE a.t (id int, v varchar(9), ts timestamp); INSERT INTO a.t VALUES (0, 'old', '01:00'), (1, 'a', '10:00'); "
          + "CREATE SCHEMA b; CREATE TABLE b.t (id int, v varchar(9), ts timestamp); INSERT INTO b.t VALUES (2, 'b', '06:00')";

  @Before
  public void createTarget() {
    DWH.execute(T);
  }

  @Test
  public void queryUnderAnotherSearchPathIsReadInFull() {
    new Db("src", SRC::open).execute(TWO_SCHEMAS);
    String url = postgres(SRC.port()) + "&currentSchema=";
    assertReadInFull(Db.at("src", url + "a"), Db.at("src", url + "b"));
    SRC.execute("DROP SCHEMA a, b CASCADE");
  }

  @Test
  public void queryInAnotherSchemaOfAGenericDatabaseIsReadInFull() {
    String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    Db.at("src", url).execute(TWO_SCHEMAS);
    assertReadInFull(Db.at("src", url + ";SCHEMA=A"), Db.at("src", url + ";SCHEMA=B"));
  }

  @Test
  public void queryInAnotherMySqlDatabaseIsReadInFull() {
    Db server = TestMySql.fresh("src");
    server.execute("DROP SCHEMA IF EXISTS a; DROP SCHEMA IF EXISTS b; " + TWO_SCHEMAS);
    assertReadInFull(using(server, "a"), using(server, "b"));
  }

  @Test
  public void tunnelOnAnotherPortIsTheSameSource() {
    source(T + "; INSERT INTO t VALUES (1, 'a', '10:00')");
    try (Relay first = new Relay(SRC.port());
        Relay second = new Relay(SRC.port())) {
      assertKeepsItsWatermark(
          Db.at("src", postgres(first.port())), Db.at("src", postgres(second.port())));
    }
  }

  @Test
  public void tunnelToMySqlOnAnotherPortIsTheSameSource() {
    TestMySql.fresh("src").execute(T + "; INSERT INTO t VALUES (1, 'a', '10:00')");
    try (Relay first = new Relay(TestMySql.port());
        Relay second = new Relay(TestMySql.port())) {
      assertKeepsItsWatermark(
          TestMySql.via("src", first.port()), TestMySql.via("src", second.port()));
    }
  }

  private static String postgres(int port) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + SRC.database() + "?user=postgres";
  }

  private static Db using(Db server, String database) {
    return new Db(
        "src",
        () -> {
          Connection connection = server.open();
          connection.createStatement().execute("USE " + database);
          return connection;
        });
  }

  private static void assertReadInFull(Db first, Db second) {
    first.serve(loader(QUERY)).run();
    assertThat(summary(second.serve(loader(QUERY)).run()).text("watermark_from")).isNull();
    assertThat(t()).containsExactly("0|old|01:00", "1|a|10:00", "2|b|06:00");
  }

  private static void assertKeepsItsWatermark(Db first, Db second) {
    String watermark = summary(first.serve(loader()).run()).text("watermark_to");
    assertThat(summary(second.serve(loader()).run()).text("watermark_from"))
        .isNotNull()
        .isEqualTo(watermark);
  }
}
