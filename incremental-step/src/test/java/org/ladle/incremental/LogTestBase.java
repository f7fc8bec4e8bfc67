package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.ladle.core.testing.MemoryHost;
import org.ladle.incremental.run.Summary;

/**
 * A source whose table {@code t} is followed by its log, without an audit that could hide a loss.
 */
abstract class LogTestBase extends LoaderTestBase {
  static final String COMPARED = "so its rows are compared";
  static final String[] BY_LOG = {
    "detect=log", "timestamp_field=", "audit=off", "create_table=Y", DELETING
  };
  static final String ALL = "SELECT * FROM t ORDER BY id";

  Db src;

  /** An empty database, by default of PostgreSQL. */
  Db fresh() {
    return new Db("src", SRC::open);
  }

  @Before
  public void createTable() {
    src = fresh();
    src.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
  }

  @After
  public void dropSlots() {
    dropCapture();
  }

  static void dropCapture() {
    SRC.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
    SRC.rows("SELECT pubname FROM pg_publication UNION SELECT evtname FROM pg_event_trigger")
        .forEach(
            name ->
                SRC.execute(
                    "DROP PUBLICATION IF EXISTS %1$s; DROP SCHEMA IF EXISTS %1$s CASCADE"
                        .formatted(name)));
  }

  MemoryHost host(String... settings) {
    return src.serve(loader(with(BY_LOG, settings)));
  }

  MemoryHost mirror(String settings) {
    MemoryHost host =
        new MemoryHost(
            new MirrorStep(),
            "<source_connection>src</source_connection><connection>dwh</connection><detect>log</detect><audit>off</audit>"
                + settings);
    host.connections.addAll(List.of(src, DWH));
    return host;
  }

  static String said(MemoryHost host) {
    return String.join("\n", host.log) + "\n" + String.join("\n", host.warnings);
  }

  /** Loads by the log alone, and gives the rows read and the counts. */
  String follow(String... settings) {
    Summary summary = summary(host(settings).run());
    assertThat(said(summary.host())).doesNotContain(COMPARED);
    return ("read=" + summary.get("rows_read") + " " + summary.counts()).trim();
  }

  void assertEqual() {
    assertEqual(ALL);
  }

  void assertEqual(String query) {
    assertThat(DWH.rows(query)).isEqualTo(src.rows(query));
  }

  /** The next run says why it compares, and the one after it follows the log again. */
  void assertHeals(String reason, String... settings) {
    assertThat(said(host(settings).run())).contains(COMPARED, reason);
    assertEqual();
    src.execute("INSERT INTO t (id) VALUES (99)");
    assertThat(follow(settings)).isEqualTo("read=1 inserted=1");
    src.execute("DELETE FROM t WHERE id = 99");
    assertThat(follow(settings)).isEqualTo("read=0 deleted=1");
  }

  /** A transaction that has run these statements, and is still open. */
  Connection begin(String... statements) throws SQLException {
    Connection connection = src.open();
    connection.setAutoCommit(false);
    for (String statement : statements) {
      connection.createStatement().execute(statement);
    }
    return connection;
  }
}
