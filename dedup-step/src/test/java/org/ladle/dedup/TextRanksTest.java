package org.ladle.dedup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ladle.core.testing.MemoryHost.row;
import static org.ladle.dedup.Filters.BY_ID;
import static org.ladle.dedup.Filters.T;
import static org.ladle.dedup.Filters.UNSORTED;
import static org.ladle.dedup.Filters.at;
import static org.ladle.dedup.Filters.filter;
import static org.ladle.dedup.Filters.formatted;
import static org.ladle.dedup.Filters.tieBreaker;

import java.util.List;
import java.util.stream.Stream;
import org.junit.Test;
import org.ladle.core.row.Field;
import org.ladle.core.row.RowLayout;
import org.ladle.core.testing.TextFields;

/** Timestamps and tie-breakers that arrive as text. */
public class TextRanksTest {
  private static final Field PLAIN = formatted("v", "");

  @Test
  public void timestampWithANumberFormatOrdersAsANumber() {
    RowLayout layout =
        RowLayout.of(T.field(0), T.field(1), TextFields.of("ts", "#,##0.00", ",", "."));
    assertThat(
            filter(BY_ID + UNSORTED)
                .feed(layout, row("a", "old", "13,00"), row("a", "new", "1.250"), row("a", "", " "))
                .run()
                .column("v"))
        .containsExactly("new");
    assertThatThrownBy(() -> filter(BY_ID).feed(layout, row("a", "x", "1.25")).run())
        .hasMessageContainingAll("Row 1", "\"ts\"", "\"1.25\"", "#,##0.00");
  }

  @Test
  public void tieBreakerOrdersByItsFormat() {
    assertThat(winner(UNSORTED, formatted("v", "#"), "9", "10")).containsExactly("10");
    assertThat(winner(UNSORTED, formatted("v", "dd.MM.yyyy"), "30.04.2024", "01.05.2024"))
        .containsExactly("01.05.2024");
  }

  @Test
  public void numbersWithoutAFormatFailWhereTextWouldRankThemOtherwise() {
    for (String order : List.of("", UNSORTED)) {
      assertThatThrownBy(() -> winner(order, PLAIN, "9", "8", "10"))
          .hasMessageContainingAll("id=\"a\"", "\"v\"", "\"8\"", "\"10\"", "the format #");
    }
  }

  @Test
  public void textThatRanksTheSameEitherWayNeedsNoFormat() {
    assertThat(winner(UNSORTED, PLAIN, "09", "10", "100")).containsExactly("100");
    assertThat(winner(UNSORTED, PLAIN, "b9", "b10", null)).containsExactly("b9");
  }

  private static List<Object> winner(String order, Field field, String... values) {
    return filter(BY_ID + tieBreaker("v", "highest") + order)
        .feed(
            RowLayout.of(T.field(0), field, T.field(2)),
            Stream.of(values).map(value -> row("a", value, at(10))).iterator())
        .run()
        .column("v");
  }
}
