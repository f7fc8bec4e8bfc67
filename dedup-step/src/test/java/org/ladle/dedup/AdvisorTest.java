package org.ladle.dedup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ladle.dedup.Filters.BY_ID;
import static org.ladle.dedup.Filters.DELIVERY;
import static org.ladle.dedup.Filters.T;
import static org.ladle.dedup.Filters.TS;
import static org.ladle.dedup.Filters.UNSORTED;
import static org.ladle.dedup.Filters.filter;
import static org.ladle.dedup.Filters.formatted;
import static org.ladle.dedup.Filters.groups;
import static org.ladle.dedup.Filters.keys;
import static org.ladle.dedup.Filters.tag;
import static org.ladle.dedup.Filters.tieBreaker;

import java.util.List;
import java.util.Optional;
import org.junit.Test;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.SortKey;
import org.ladle.core.testing.MemoryHost;

public class AdvisorTest {
  private static final Advisor ADVISOR = new FilterStep().advisor();
  private static final RowLayout STAGE =
      RowLayout.of(
          Field.of("STAGE_ROW_ID", FieldType.INTEGER),
          Field.of("GRUPPEN_KEY", FieldType.STRING),
          Field.of("KEY1", FieldType.STRING),
          Field.of("KEY2", FieldType.INTEGER),
          Field.of("owner_id", FieldType.INTEGER),
          Field.of("born", FieldType.DATE),
          Field.of("QUELL_TS", FieldType.TIMESTAMP));

  private static SortKey up(String field) {
    return new SortKey(field, true, false);
  }

  private static SortKey down(String field) {
    return new SortKey(field, false, false);
  }

  private static Optional<String> orderBy(String settings) {
    return ADVISOR.orderBy(filter(settings).settings());
  }

  private static List<String> warnings(String settings, RowLayout layout, SortKey... sort) {
    MemoryHost host = filter(settings).feed(layout);
    host.upstreamSort = sort.length == 0 ? null : List.of(sort);
    return ADVISOR.warnings(host);
  }

  private static void assertProposed(MemoryHost host, String settings) {
    assertThat(ADVISOR.propose(host)).isEqualTo(MemoryHost.parse(FilterSettings.FORM, settings));
  }

  @Test
  public void orderByFollowsTheMode() {
    String rest = BY_ID + tieBreaker("n", "highest");

    assertThat(orderBy(rest)).contains("ORDER BY id, ts DESC NULLS LAST, n DESC NULLS LAST");
    assertThat(orderBy(tag("mode", "full_delivery") + rest))
        .contains("ORDER BY ts DESC NULLS LAST, id, n DESC NULLS LAST");
    assertThat(orderBy(groups("my \"g\"", tag("trim", "Y"), tag("ignore_case", "Y")) + rest))
        .contains(
            "ORDER BY LOWER(TRIM(\"my \"\"g\"\"\")), ts DESC NULLS LAST, id, n DESC NULLS LAST");
    assertThat(orderBy(rest + UNSORTED)).isEmpty();
    assertThat(orderBy("")).isEmpty();
  }

  @Test
  public void noOrderIsAdvisedWhileAKeyIsUnknown() {
    String unset = keys("${KEY}") + TS;

    assertThat(orderBy(unset)).isEmpty();
    assertThat(ADVISOR.sortKeys(filter(unset).feed(T))).isEmpty();
    assertThat(orderBy(BY_ID + tag("action", "route"))).isPresent();
  }

  @Test
  public void variableLeftInPlaceStaysUnquotedSinceItMayHoldAList() {
    MemoryHost host = filter(keys("${KEY}") + TS);
    host.variables.put("KEY", "${KEY}");

    assertThat(ADVISOR.orderBy(host.settings())).contains("ORDER BY ${KEY}, ts DESC NULLS LAST");
  }

  @Test
  public void itsOwnSortKeysGiveNoWarning() {
    String settings = keys("id", tag("ignore_case", "Y")) + TS + tieBreaker("v", "lowest");
    List<SortKey> sort = ADVISOR.sortKeys(filter(settings).feed(T));

    assertThat(SortSteps.describe(sort))
        .isEqualTo("id ascending ignoring case, ts descending, v ascending");
    assertThat(warnings(settings, T, sort.toArray(SortKey[]::new))).isEmpty();
  }

  @Test
  public void keysMayBeSortedInAnyOrderAndDirection() {
    SortKey careless = new SortKey("TS", false, true);

    assertThat(warnings(keys("id, v") + TS, T, down("v"), up("id"), careless, up("more")))
        .isEmpty();
  }

  @Test
  public void wrongSortStepGivesAWarning() {
    assertThat(warnings(BY_ID, T, up("id"), up("ts")))
        .singleElement()
        .asString()
        .contains(
            "sorts by id ascending, ts ascending. Make it sort by id ascending, ts descending");
    assertThat(warnings(BY_ID, T, up("id"))).hasSize(1);
    assertThat(warnings(BY_ID, T, down("ts"), up("id"))).hasSize(1);
    assertThat(warnings(BY_ID, T, up("id"), up("v"), down("ts"))).hasSize(1);
    assertThat(warnings(BY_ID, T, new SortKey("id", true, true), down("ts"))).hasSize(1);
    assertThat(warnings(BY_ID + UNSORTED, T, up("v"))).isEmpty();
  }

  @Test
  public void ordersThatASortStepCannotGiveAreNamed() {
    assertThat(warnings(keys("id", tag("trim", "Y")) + TS, T, up("id"), down("ts")))
        .singleElement()
        .asString()
        .contains("does not trim \"id\"");
    assertThat(warnings(DELIVERY, RowLayout.of(formatted("ts", "dd.MM.yyyy")), down("ts")))
        .singleElement()
        .asString()
        .contains("as text, not as time");
    assertThat(warnings(BY_ID + tieBreaker("v", "highest") + tag("check_order", "N"), T))
        .satisfiesExactly(
            text -> assertThat(text).contains("The order is not checked"),
            text -> assertThat(text).contains("COLLATE \"C\""));
  }

  @Test
  public void getFieldsGuessesFromNamesAndTypes() {
    assertProposed(
        filter(tag("mode", "group")).feed(STAGE),
        groups("GRUPPEN_KEY")
            + keys("KEY1")
            + keys("KEY2")
            + tag("timestamp_field", "QUELL_TS")
            + tieBreaker("STAGE_ROW_ID", ""));
  }

  @Test
  public void getFieldsFollowsTheSortStepBefore() {
    MemoryHost host = filter("").feed(STAGE);
    host.upstreamSort = List.of(new SortKey("KEY1", true, true), down("born"), up("owner_id"));

    assertProposed(
        host,
        keys("KEY1", tag("ignore_case", "Y"))
            + tag("timestamp_field", "born")
            + tieBreaker("owner_id", "lowest"));
  }

  @Test
  public void getFieldsTakesNoOtherTimeForTheTimeOfChange() {
    RowLayout layout =
        RowLayout.of(
            Field.of("id", FieldType.INTEGER),
            Field.of("hire_date", FieldType.DATE),
            Field.of("exchange_date", FieldType.DATE));

    assertProposed(filter("").feed(layout), keys("id"));
    assertProposed(
        filter("").feed(layout.plus(Field.of("loaded_at", FieldType.TIMESTAMP))),
        keys("id") + tag("timestamp_field", "loaded_at"));
  }

  @Test
  public void getFieldsLeavesWhatTheUserEntered() {
    String entered = keys("${KEY}") + tag("timestamp_field", "born") + tieBreaker("KEY2", "");

    assertProposed(filter(entered).feed(STAGE), entered);
  }
}
