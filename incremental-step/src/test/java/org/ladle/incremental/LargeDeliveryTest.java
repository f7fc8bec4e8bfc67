package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.Test;

/** A delivery that outgrows a hash join's memory is merged in the order of the target's key. */
public class LargeDeliveryTest extends LoaderTestBase {
  private static final int ROWS = 20_000;
  private static final String CHECKSUM = "SELECT count(*), sum(hashtext(t::text)) FROM t";

  /** Loads some 40 MB of updates and inserts, and tells whether the UPDATE could hash its join. */
  private static String hashJoinInto(String rowOrder) {
    both(T);
    source(
        "INSERT INTO t SELECT i, 'v', '10:00' FROM generate_series(1, %d) i ORDER BY %s"
            .formatted(ROWS, rowOrder));
    load();
    DWH.execute(
        """
        ANALYZE t; CREATE TABLE planner (hash_join text);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          INSERT INTO planner VALUES (current_setting('enable_hashjoin')); RETURN NULL;
        END $$;
        CREATE TRIGGER note AFTER UPDATE ON t EXECUTE FUNCTION note()""");
    source(
        """
        UPDATE t SET v = repeat(md5(id::text), 55), ts = '11:00' WHERE id % 2 = 0;
        INSERT INTO t SELECT -id, v, ts FROM t WHERE id % 2 = 0""");
    Summary summary = load();
    assertThat(summary.get("inserted")).isEqualTo(ROWS / 2);
    assertThat(summary.get("updated")).isEqualTo(ROWS / 2);
    assertMirrored(CHECKSUM);
    return DWH.value("SELECT hash_join FROM planner");
  }

  @Test
  public void tableInTheOrderOfItsKeyIsMerged() {
    assertThat(hashJoinInto("i")).isEqualTo("off");
  }

  @Test
  public void tableInAnotherOrderIsLeftToThePlanner() {
    assertThat(hashJoinInto("md5(i::text)")).isEqualTo("on");
  }
}
