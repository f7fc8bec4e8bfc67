package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ladle.core.testing.MemoryHost.row;

import java.util.UUID;
import org.junit.Test;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.database.TestPostgres;
import org.ladle.database.TestServer;
import org.ladle.database.Waiting;

/** No time is converted by a zone that is only guessed. */
public class GuessedZoneTest extends LoaderTestBase {
  private static final String ROW = "INSERT INTO t VALUES (1, 'a', '2024-07-01 12:00:00')";

  @Test
  public void noRoleGetsAnotherInstantThanASuperuser() {
    try (TestServer server = new TestServer();
        TestPostgres berlin = new TestPostgres("src", server)) {
      berlin
          .execute(T + "; " + ROW + "; CREATE ROLE plain LOGIN; GRANT SELECT ON t TO plain")
          .execute("ALTER DATABASE " + berlin.database() + " RESET TimeZone")
          .execute("ALTER SYSTEM SET TimeZone = 'Europe/Berlin'")
          .execute("ALTER SYSTEM SET log_timezone = 'UTC'")
          .execute("SELECT pg_reload_conf()");
      Waiting.until("it has reloaded", () -> berlin.value("SHOW log_timezone").equals("UTC"));
      Db plain = new Db("src", () -> berlin.openAs("plain"));

      assertArrivesAtTen(new Db("src", berlin::open));
      assertAsksForTheZone(plain);
      berlin.execute("ALTER DATABASE " + berlin.database() + " SET TimeZone = 'Europe/Berlin'");
      assertArrivesAtTen(plain);
    }
  }

  @Test
  public void genericSourceIsNotTakenToBeInUtc() {
    Db generic = Db.at("src", "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    generic.execute(T + "; " + ROW);
    assertAsksForTheZone(generic);
  }

  @Test
  public void streamedTextIsNotReadInAGuessedZoneOfTheTarget() {
    try (TestPostgres hidden = new TestPostgres("dwh")) {
      hidden
          .execute(T.replace("timestamp", "timestamptz"))
          .execute(
              "CREATE ROLE importer LOGIN; GRANT ALL ON SCHEMA public TO importer; GRANT ALL ON t TO importer")
          .execute("ALTER DATABASE " + hidden.database() + " RESET TimeZone");
      Db plain = new Db("dwh", () -> hidden.openAs("importer"));
      RowLayout layout =
          RowLayout.of(Field.of("id", FieldType.INTEGER), Field.of("ts", FieldType.STRING));
      assertThatThrownBy(
              plain.serve(streamLoader().feed(layout, row(1L, "2024-07-01 12:00:00")))::run)
          .hasMessageContainingAll("id=1", "has no zone");
      plain.serve(streamLoader().feed(layout, row(1L, "2024-07-01 12:00:00+02"))).run();
      assertThat(hidden.rows("SELECT ts::text FROM t")).containsExactly("2024-07-01 10:00:00+00");
    }
  }

  @Test
  public void clockInAFilterIsRefusedWhereMySqlIsNotInUtc() {
    Db mysql = TestMySql.fresh("src");
    mysql.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text, ts datetime); SET GLOBAL time_zone = '+05:00'");
    try {
      mysql.execute(
          "INSERT INTO t VALUES (1, 'now()', now() - INTERVAL 2 HOUR), (2, 'now()', now())");
      String lastHour = "source_filter=v = 'now()' AND ts > %s - INTERVAL 1 HOUR";
      assertThatThrownBy(mysql.serve(loader("create_table=Y", lastHour.formatted("NOW()")))::run)
          .hasMessageContainingAll("(source_filter)", "NOW");
      String advised = "CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone)";
      mysql.serve(loader("create_table=Y", lastHour.formatted(advised))).run();
      assertThat(DWH.rows("SELECT id FROM t")).containsExactly("2");
    } finally {
      mysql.execute("SET GLOBAL time_zone = '+00:00'");
    }
  }

  private static void assertAsksForTheZone(Db source) {
    assertThatThrownBy(() -> assertArrivesAtTen(source))
        .hasMessageContainingAll("(source_time_zone)", "does not tell its zone");
    assertArrivesAtTen(source, "source_time_zone=Europe/Berlin");
  }

  private static void assertArrivesAtTen(Db source, String... settings) {
    DWH.execute("DROP TABLE IF EXISTS t; " + T.replace("timestamp", "timestamptz"));
    source.serve(loader(settings)).run();
    assertThat(DWH.rows("SELECT ts::text FROM t")).containsExactly("2024-07-01 10:00:00+00");
  }
}
