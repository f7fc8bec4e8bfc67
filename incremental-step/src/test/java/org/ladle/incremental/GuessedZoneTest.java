package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.UUID;
import org.junit.Test;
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
