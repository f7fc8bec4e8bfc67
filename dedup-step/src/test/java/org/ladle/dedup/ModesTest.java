package org.ladle.dedup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ladle.core.testing.MemoryHost.row;
import static org.ladle.dedup.Filters.BY_ID;
import static org.ladle.dedup.Filters.DELIVERY;
import static org.ladle.dedup.Filters.FLAG;
import static org.ladle.dedup.Filters.T;
import static org.ladle.dedup.Filters.UNSORTED;
import static org.ladle.dedup.Filters.at;
import static org.ladle.dedup.Filters.cells;
import static org.ladle.dedup.Filters.filter;
import static org.ladle.dedup.Filters.generate;
import static org.ladle.dedup.Filters.groups;
import static org.ladle.dedup.Filters.keys;
import static org.ladle.dedup.Filters.tag;
import static org.ladle.dedup.Filters.tieBreaker;

import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.Test;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.testing.MemoryHost;

public class ModesTest {
  private static final RowLayout STAGE =
      T.plus(Field.of("g", FieldType.STRING), Field.of("n", FieldType.INTEGER));

  @Test
  public void nullTimestampLosesInEitherOrder() {
    Object[] old = row("1", "old", null);
    Object[] newer = row("1", "new", at(10));

    assertThat(filter(BY_ID + UNSORTED).feed(T, old, newer).run().column("v"))
        .containsExactly("new");
    assertThat(filter(BY_ID + UNSORTED).feed(T, newer, old).run().column("v"))
        .containsExactly("new");
  }

  @Test
  public void eachModeGivesTheTableInTheManual() {
    assertThat(manualsExample("")).containsExactly("duplicate", null, null, "duplicate", null);
    assertThat(manualsExample(tag("mode", "full_delivery")))
        .containsExactly("stale", "stale", "stale", "duplicate", null);
    assertThat(manualsExample(groups("g")))
        .containsExactly("stale", "stale", null, "duplicate", null);
  }

  private static Object[] manualsExample(String mode) {
    MemoryHost host =
        filter(mode + BY_ID + tieBreaker("n", "highest") + UNSORTED + FLAG)
            .feed(
                STAGE,
                row("a", "", at(9), "north", 1L),
                row("b", "", at(9), "north", 2L),
                row("c", "", at(9), "south", 3L),
                row("a", "", at(10), "north", 4L),
                row("a", "", at(10), "north", 5L))
            .run();
    host.emitted.sort(Comparator.comparing(row -> (Long) row[4]));
    return host.column("duplicate_reason").toArray();
  }

  @Test
  public void tieBreakersDecideAndAFullTieKeepsTheFirstRow() {
    Object[][] rows = {
      row("a", "middle", at(10), null, 2L),
      row("a", "first high", at(10), null, 3L),
      row("a", "none", at(10), null, null),
      row("a", "second high", at(10), null, 3L),
      row("a", "older", at(9), null, 9L)
    };
    String highest = BY_ID + UNSORTED + tieBreaker("n", "highest");
    String lowest = BY_ID + UNSORTED + tieBreaker("n", "lowest");

    assertThat(filter(highest).feed(STAGE, rows).run().column("v")).containsExactly("first high");
    assertThat(filter(lowest).feed(STAGE, rows).run().column("v")).containsExactly("none");
  }

  @Test
  public void keepCountKeepsOneRowForEachOfTheNewestTimestamps() {
    MemoryHost host =
        filter(BY_ID + tag("keep_count", 2))
            .feed(
                T,
                row("a", "1", at(12)),
                row("a", "2", at(12)),
                row("a", "3", at(11)),
                row("a", "4", at(10)),
                row("b", "5", at(10)));

    assertThat(host.run().column("v")).containsExactly("1", "3", "5");
  }

  @Test
  public void fullDeliveryDropsKeysThatOnlyOlderDeliveriesHave() {
    MemoryHost host =
        filter(DELIVERY + keys("id") + FLAG)
            .feed(T, row("a", "1", at(11)), row("a", "2", at(11)), row("b", "3", at(10)))
            .run();

    assertThat(host.column("is_duplicate")).containsExactly(false, true, true);
    assertThat(host.column("duplicate_reason")).containsExactly(null, "duplicate", "stale");
    assertThat(host.log)
        .containsExactly("Read 3 rows: kept 1, discarded 2 (duplicate 1, stale 1).");
  }

  @Test
  public void deliveryWithoutKeysIsKeptWhole() {
    MemoryHost host =
        filter(DELIVERY)
            .feed(T, row("a", "1", at(11)), row("a", "1", at(11)), row("b", "3", at(10)));

    assertThat(host.run().column("v")).containsExactly("1", "1");
  }

  @Test
  public void eachGroupHasItsOwnNewestDelivery() {
    MemoryHost host =
        filter(groups("g") + BY_ID)
            .feed(
                STAGE,
                row("a", "1", at(11), "north", 0L),
                row("b", "2", at(10), "north", 0L),
                row("a", "3", at(9), null, 0L),
                row("b", "4", at(9), null, 0L));

    assertThat(host.run().column("v")).containsExactly("1", "3", "4");
  }

  @Test
  public void routedRowsAreIntactInTheDeclaredLayout() {
    for (String order : List.of("", UNSORTED)) {
      MemoryHost host =
          filter(BY_ID + order + tag("action", "route") + tag("discard_to", "rejects"))
              .feed(T, row("a", "1", at(11)), row("a", "2", at(10), "junk"), row("b", "3", null));
      host.nextSteps.addAll(List.of("Next", "Rejects"));
      host.run();

      assertThat(host.column("v")).containsExactly("1", "3");
      assertThat(cells(host.routed.get("Rejects"), 4))
          .containsExactly(List.of("a", "2", at(10), "duplicate"));
      assertThat(new FilterStep().output(host, T, Optional.of("Rejects")).names())
          .containsExactly("id", "v", "ts", "duplicate_reason");
      assertThat(new FilterStep().output(host, T, Optional.of("Next")).names())
          .isEqualTo(host.emittedLayout.names())
          .containsExactly("id", "v", "ts");
    }
  }

  @Test
  public void flagOverwritesWhatALongArrayHoldsPastTheRow() {
    MemoryHost host =
        filter(BY_ID + FLAG + tag("flag_field", "dup") + tag("reason_field", "why"))
            .feed(T, row("a", "1", at(11), "junk", "junk"), row("a", "2", at(10)))
            .run();

    assertThat(host.column("dup")).containsExactly(false, true);
    assertThat(host.column("why")).containsExactly(null, "duplicate");
  }

  @Test
  public void nextStepMayChangeARowThatItWasHanded() {
    MemoryHost host = filter(BY_ID).feed(T, row("a", "1", at(11)), row("a", "2", at(10)));
    List<Object> seen = new ArrayList<>();
    host.outlet =
        row -> {
          seen.add(row[1]);
          ((Timestamp) row[2]).setTime(0);
          row[0] = "changed";
        };
    host.run();

    assertThat(seen).containsExactly("1");
  }

  @Test
  public void sortedRowLeavesBeforeTheNextIsTaken() {
    MemoryHost host = filter(BY_ID);
    List<Integer> emittedAtTake = new ArrayList<>();
    generate(
            host,
            T,
            3,
            i -> {
              emittedAtTake.add(host.emitted.size());
              return row("k" + i, "", at(10));
            })
        .run();

    assertThat(emittedAtTake).containsExactly(0, 1, 2);
  }

  @Test
  public void emptyInputLogsZeros() {
    MemoryHost host = filter(BY_ID + UNSORTED).feed(T).run();

    assertThat(host.emitted).isEmpty();
    assertThat(host.log)
        .containsExactly("Read 0 rows: kept 0, discarded 0 (duplicate 0, stale 0).");
  }
}
