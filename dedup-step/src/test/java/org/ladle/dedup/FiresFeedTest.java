package org.ladle.dedup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.Assume.assumeFalse;
import static org.ladle.core.testing.MemoryHost.row;
import static org.ladle.dedup.Filters.SMALL_MEMORY;
import static org.ladle.dedup.Filters.UNSORTED;
import static org.ladle.dedup.Filters.filter;
import static org.ladle.dedup.Filters.groups;
import static org.ladle.dedup.Filters.keys;
import static org.ladle.dedup.Filters.tag;
import static org.ladle.dedup.Filters.tieBreaker;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.zip.GZIPInputStream;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.Test;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.database.TestPostgres;
import org.postgresql.PGConnection;

/** A real feed of 1,519 full deliveries, against PostgreSQL's window functions. */
public class FiresFeedTest {
  private static final RowLayout LAYOUT =
      RowLayout.of(
          Field.of("row_id", FieldType.INTEGER),
          Field.of("delivered_at", FieldType.TIMESTAMP),
          Field.of("incident_id", FieldType.STRING),
          Field.of("name", FieldType.STRING),
          Field.of("county", FieldType.STRING),
          Field.of("updated_at", FieldType.TIMESTAMP));
  private static final String LAST_ROW = tieBreaker("row_id", "highest");
  private static final String DELIVERED = tag("timestamp_field", "delivered_at");
  private static final String UPDATED = tag("timestamp_field", "updated_at");
  private static final String FULL = tag("mode", "full_delivery") + DELIVERED;

  private static TestPostgres database;

  @BeforeClass
  public static void loadFeed() throws IOException, SQLException {
    String folder = System.getProperty("ladle.fires", "");
    if (folder.isEmpty()) {
      System.out.println("Skipped the filter's test on the fires feed: ladle.fires is not set.");
    }
    assumeFalse(folder.isEmpty());
    database = new TestPostgres("fires");
    database.execute(
        """
        CREATE TABLE fires (row_id bigint, delivered_at timestamp, incident_id text, name text,
          location text, admin_unit text, county text, latitude text, longitude text,
          acres_burned text, percent_contained text, active text, updated_at timestamp)""");
    try (Connection connection = database.open();
        InputStream in =
            new GZIPInputStream(Files.newInputStream(Path.of(folder, "deliveries.csv.gz")))) {
      long rows =
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY fires FROM STDIN (FORMAT csv, HEADER)", in);
      assertThat(rows).isEqualTo(20_633);
    }
  }

  @AfterClass
  public static void dropFeed() {
    if (database != null) {
      database.close();
    }
  }

  @Test
  public void newestRowOfEachIncident() throws SQLException {
    String settings = keys("incident_id") + UPDATED + LAST_ROW;
    assertKeepsAsSql(settings, "incident_id", "updated_at", "incident_id", 1);
    assertKeepsAsSql(settings, "incident_id", "updated_at", "incident_id", 3);
  }

  @Test
  public void newestRowOfEachNameWhateverItsCaseAndSpaces() throws SQLException {
    String settings = keys("name", tag("ignore_case", "Y"), tag("trim", "Y")) + UPDATED + LAST_ROW;
    assertKeepsAsSql(settings, "lower(trim(name))", "updated_at", "1", 1);
  }

  @Test
  public void newestDelivery() throws SQLException {
    assertKeepsAsSql(FULL + keys("incident_id") + LAST_ROW, "1", "delivered_at", "incident_id", 1);
    assertKeepsAsSql(FULL + keys("county") + LAST_ROW, "1", "delivered_at", "county", 700);
    assertKeepsAsSql(FULL, "1", "delivered_at", "row_id", 5);
  }

  @Test
  public void newestDeliveryOfEachCounty() throws SQLException {
    String settings = groups("county") + DELIVERED + keys("incident_id") + LAST_ROW;
    assertKeepsAsSql(settings, "county", "delivered_at", "incident_id", 1);
    assertKeepsAsSql(settings, "county", "delivered_at", "incident_id", 2);
  }

  /** The sorted run takes its ORDER BY from the filter itself, as a user would. */
  private static void assertKeepsAsSql(
      String settings, String scope, String timestamp, String key, int count) throws SQLException {
    List<String> expected =
        database.rows(
            """
            SELECT row_id FROM (
              SELECT row_id,
                dense_rank() OVER (PARTITION BY %1$s ORDER BY %2$s DESC NULLS LAST) AS age,
                row_number() OVER (PARTITION BY %1$s, %2$s, %3$s ORDER BY row_id DESC) AS place
              FROM fires) ranked
            WHERE age <= %4$d AND place = 1 ORDER BY row_id"""
                .formatted(scope, timestamp, key, count));
    String all = settings + tag("keep_count", count) + SMALL_MEMORY;
    List<Object[]> rows = read(new FilterAdvisor().orderBy(filter(all).settings()).orElseThrow());

    assertThat(expected).hasSizeBetween(1, rows.size() - 1);
    assertThat(kept(all, rows)).isEqualTo(expected);
    Collections.shuffle(rows, new Random(count));
    assertThat(kept(all + UNSORTED, rows)).isEqualTo(expected);
    assertThatThrownBy(() -> kept(all, rows)).hasMessageContaining("is out of order");
  }

  private static List<String> kept(String settings, List<Object[]> rows) {
    List<Object> ids = filter(settings).feed(LAYOUT, rows.iterator()).run().column("row_id");
    return ids.stream().sorted().map(Object::toString).toList();
  }

  private static List<Object[]> read(String orderBy) throws SQLException {
    List<Object[]> rows = new ArrayList<>();
    String query = "SELECT " + String.join(", ", LAYOUT.names()) + " FROM fires " + orderBy;
    try (Connection connection = database.open();
        ResultSet result = connection.createStatement().executeQuery(query)) {
      while (result.next()) {
        Object[] row = new Object[LAYOUT.size()];
        for (int i = 0; i < row.length; i++) {
          row[i] = result.getObject(i + 1);
          if (row[i] instanceof Timestamp) {
            row[i] = result.getTimestamp(i + 1, Calendar.getInstance(TimeZone.getTimeZone("UTC")));
          }
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
