package org.ladle.incremental;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.Test;
import org.ladle.core.LadleException;
import org.ladle.core.testing.MemoryHost;

/** What the limits allow works, and what is past them is refused with the cure. */
public class LimitsTest extends LoaderTestBase {
  private static final int HEAP_MB = 256;

  private static String columns(int count, String suffix) {
    return IntStream.range(0, count).mapToObj(i -> "c" + i + suffix).collect(joining(", "));
  }

  @Test
  public void fifteenHundredFieldsLoadAndOneMoreIsRefused() {
    both("CREATE TABLE t (id int PRIMARY KEY, ts timestamp, " + columns(1498, " int") + ")");
    source("INSERT INTO t VALUES (1, '10:00')");
    load(DELETING);
    source("UPDATE t SET c1497 = 5");
    assertThat(load(DELETING).counts()).isEqualTo("updated=1");

    both("ALTER TABLE t ADD more int");
    assertThatThrownBy(LoaderTestBase::load).hasMessageContaining("Select fewer");
  }

  @Test
  public void keyOfANewTableTakes31Columns() {
    source(
        "CREATE TABLE t (ts timestamp, "
            + columns(32, " int DEFAULT 1")
            + "); INSERT INTO t VALUES ('10:00')");
    assertThatThrownBy(() -> load("create_table=Y", keys(columns(32, ""))))
        .hasMessageContaining("create the table yourself");
    assertThat(load("create_table=Y", keys(columns(31, ""))).counts()).isEqualTo("inserted=1");
  }

  @Test
  public void keyMayBeOfAnyLengthWhereNoIndexLimitsIt() {
    both("CREATE TABLE t (id text, v text, ts timestamp)");
    source(
        "INSERT INTO t SELECT string_agg(md5(g::text), ''), 'a', '10:00' FROM generate_series(1, 3000) g");
    load(DELETING, keys("id"));
    source("UPDATE t SET v = 'b'");
    assertThat(load(DELETING, keys("id")).counts()).isEqualTo("updated=1");
  }

  @Test
  public void rowOf32MegabytesFits256OfHeapAndOneThatCannotFitIsRefused() throws Exception {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + HEAP_MB + "m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                LimitsTest.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(child.waitFor()).as(output).isZero();
  }

  /** Runs in the small heap. */
  public static void main(String[] arguments) {
    both(T);
    rowsOf(2, HEAP_MB / 8);
    assertThat(load().get("inserted")).isEqualTo(2);
    assertThat(summary(Pipe.run(input(), streamLoader(), row -> row)).get("unchanged"))
        .isEqualTo(2);
    assertThat(loadWithErrorHop().get("unchanged")).isEqualTo(2);

    rowsOf(HEAP_MB / 2, 2);
    assertThat(loadWithErrorHop().get("changed")).isEqualTo(HEAP_MB / 2);

    rowsOf(1, HEAP_MB);
    assertThatThrownBy(LoaderTestBase::load)
        .isInstanceOf(LadleException.class)
        .hasMessageContaining("Raise -Xmx");
    assertThat(DWH.value("SELECT status FROM ladle_runs ORDER BY run_id DESC")).isEqualTo("failed");
    System.exit(0);
  }

  private static void rowsOf(int count, int megabytes) {
    source(
        "DELETE FROM t; INSERT INTO t SELECT g, repeat('x', %d << 20), '10:00' FROM generate_series(1, %d) g"
            .formatted(megabytes, count));
  }

  private static Summary loadWithErrorHop() {
    MemoryHost host = loader();
    host.errorHop = true;
    return summary(host.run());
  }
}
