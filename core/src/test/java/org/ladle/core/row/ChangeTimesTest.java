package org.ladle.core.row;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.Test;

public class ChangeTimesTest {
  @Test
  public void usualNamesOfTheTimeOfChangeAreKnown() {
    String names =
        "updated_at last_update ModifiedDate SystemModstamp LAST_UPD_DT gmt_modified write_date"
            + " geändert_am Aenderungsdatum 更新时间 ts order_updated_at _timestamp";
    assertThat(names.split(" ")).allMatch(name -> ChangeTimes.isOne(name, "orders"));
  }

  @Test
  public void timesOfOtherEventsAreNot() {
    String names =
        "hire_date created_at created_ts last_login exchange_date credit_date next_update"
            + " status_changed_at order_ts order_date date 2024";
    assertThat(names.split(" ")).noneMatch(name -> ChangeTimes.isOne(name, "orders"));
  }
}
