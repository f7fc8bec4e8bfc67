package org.ladle.dedup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ladle.core.testing.MemoryHost.row;
import static org.ladle.dedup.Filters.BY_ID;
import static org.ladle.dedup.Filters.DELIVERY;
import static org.ladle.dedup.Filters.FLAG;
import static org.ladle.dedup.Filters.SMALL_MEMORY;
import static org.ladle.dedup.Filters.T;
import static org.ladle.dedup.Filters.TS;
import static org.ladle.dedup.Filters.UNSORTED;
import static org.ladle.dedup.Filters.filter;
import static org.ladle.dedup.Filters.generate;
import static org.ladle.dedup.Filters.groups;
import static org.ladle.dedup.Filters.keys;
import static org.ladle.dedup.Filters.tag;
import static org.ladle.dedup.Filters.tieBreaker;

import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.List;
import org.junit.Test;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.testing.MemoryHost;

public class HeapTest {
  private static final int ROWS = 300_000;
  private static final String PADDING = "x".repeat(200);

  /** Each input is over twice the heap that {@link #main} runs in. */
  @Test
  public void hugeKeyGroupDeliveryAndOrderCheckFitASmallHeap() throws Exception {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx24m",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                HeapTest.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);

    assertThat(child.waitFor()).as(output).isZero();
    assertThat(output.lines().filter(line -> line.startsWith("Read")))
        .containsExactly(
            "Read 300,000 rows: kept 1, discarded 299,999 (duplicate 299,999, stale 0).",
            "Read 300,000 rows: kept 300,000, discarded 0 (duplicate 0, stale 0).",
            "Read 300,000 rows: kept 300,000, discarded 0 (duplicate 0, stale 0).",
            "Read 300,000 rows: kept 300,000, discarded 0 (duplicate 0, stale 0).",
            "Read 300,000 rows: kept 300,000, discarded 0 (duplicate 0, stale 0).");
    assertThat(output).contains("a third of Java's heap, in place of 64 MB");
  }

  public static void main(String[] arguments) {
    for (String settings :
        List.of(
            keys("v") + TS + UNSORTED + FLAG,
            groups("v") + BY_ID + UNSORTED,
            DELIVERY + UNSORTED,
            BY_ID,
            groups("v") + BY_ID)) {
      MemoryHost host = filter(settings);
      host.outlet = row -> {};
      generate(host, T, ROWS, i -> row(i * 7919L % 300_007 + PADDING, "one", null)).run();
      host.log.forEach(System.out::println);
    }
  }

  @Test
  public void sortedInputWithTheOrderCheckAllocatesNothingPerRow() {
    allocatedFor(1000);

    assertThat(allocatedFor(200_000) - allocatedFor(100_000)).isLessThan(100_000);
  }

  private static long allocatedFor(int count) {
    RowLayout layout =
        T.plus(Field.of("n", FieldType.INTEGER), Field.of("d", FieldType.BIG_NUMBER));
    Object[][] rows = new Object[count][];
    Arrays.setAll(
        rows,
        i -> row("K" + (1_000_000 + i / 2), "", new Timestamp(-i), 5L, BigDecimal.TEN, null, null));
    String key = keys("id, d", tag("ignore_case", "Y"), tag("trim", "Y"));
    MemoryHost host = filter(key + TS + tieBreaker("n", "highest") + FLAG + SMALL_MEMORY);
    host.feed(layout, rows).outlet = row -> {};
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    host.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
