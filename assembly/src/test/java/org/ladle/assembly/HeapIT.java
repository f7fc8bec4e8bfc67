package org.ladle.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.Test;

/**
 * A gigabyte through all three steps. It takes long, so it runs on one host: Pan if there is one.
 */
public class HeapIT extends OnAHost {
  public HeapIT() {
    super(Runner.best());
  }

  @Test
  public void fiveMillionRowsPassThrough256MegabytesOfHeap() throws Exception {
    database.execute(
        """
        DROP TABLE source;
        CREATE VIEW source AS SELECT id, lpad(id::text, 200, 'x') AS v, timestamp '2024-01-01' AS ts
        FROM (SELECT generate_series(1, 5000000) AS id) ids;
        ALTER TABLE target SET UNLOGGED
        """);
    Flow flow =
        new Flow()
            .then("read", Flow.INPUT, FROM_SOURCE + INTO_TARGET)
            .then(
                "filter",
                Flow.FILTER,
                BY_ID + "<timestamp_field>ts</timestamp_field><input_order>unsorted</input_order>")
            .then("load", Flow.LOADER, FROM_STREAM);

    succeeds(flow, "-Xmx256m", "-XX:TieredStopAtLevel=4");

    assertThat(database.value("SELECT count(*), sum(id), sum(length(v)) FROM target"))
        .isEqualTo("5000000|12500002500000|1000000000");
  }
}
