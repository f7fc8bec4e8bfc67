package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ladle.core.testing.MemoryHost.row;

import java.util.List;
import org.junit.Test;

/** The part of the {@link TargetContract} that is about type 2 history. */
public abstract class HistoryContract extends OrdinaryDataContract {
  static final String[] TYPE2 = {
    "create_table=Y",
    "history=type2",
    "version_column=version",
    "current_column=latest",
    "surrogate_column=sk",
    keys("id")
  };

  List<String> versions(String columns) {
    return dwh
        .rows(
            "SELECT id, version, latest, valid_from, valid_to, "
                + columns
                + " FROM t ORDER BY id, valid_from")
        .stream()
        .map(row -> row.replace("1900-01-01 00:00:00", "<").replace("2199-12-31 23:59:59.999", ">"))
        .toList();
  }

  @Test
  public void eachDistinctVersionOfARunIsKept() {
    source("DROP TABLE t; CREATE TABLE t (id int, v text, ts timestamp)");
    source(
        "INSERT INTO t VALUES (1, 'a', '06:00'), (1, 'a', '07:00'), (1, 'b', '08:00'), (1, 'a', '09:00'), (2, 'x', '06:00')");
    String[] settings = with(TYPE2, "look_back=86400");
    assertThat(run(settings).counts()).isEqualTo("inserted=2 updated=2 unchanged=1");
    assertThat(versions("v, ts"))
        .containsExactly(
            "1|1|f|<|08:00|a|07:00",
            "1|2|f|08:00|09:00|b|08:00",
            "1|3|t|09:00|>|a|09:00",
            "2|1|t|<|>|x|06:00");
    assertSettled("t", settings);
  }

  /** What stands between the point and the 1 in the target's smallest step of time. */
  String tickZeros() {
    return "00000";
  }

  @Test
  public void changeWithTheSameOrALowerTimestampGetsAnIntervalOfItsOwn() {
    source("INSERT INTO t VALUES (1, 'a', '06:00')");
    String[] settings = with(TYPE2, "detect=compare");
    run(settings);
    for (String change : List.of("v = 'b', ts = '10:00'", "v = 'c'", "v = 'd', ts = '07:00'")) {
      source("UPDATE t SET " + change);
      run(settings);
    }
    String tick = "10:00:00." + tickZeros();
    assertThat(versions("v"))
        .containsExactly(
            "1|1|f|<|10:00|a",
            "1|2|f|10:00|" + tick + "1|b",
            "1|3|f|" + tick + "1|" + tick + "2|c",
            "1|4|t|" + tick + "2|>|d");
  }

  @Test
  public void keyThatGoesAndReturnsHasTwoVersions() {
    source("INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '10:00')");
    String[] settings = with(TYPE2, DELETING);
    run(settings);
    source("DELETE FROM t WHERE id = 1");
    assertThat(run(settings).get("deleted")).isEqualTo(1);
    assertSettled("t", settings);
    source("INSERT INTO t VALUES (1, 'a', '06:00')");
    assertThat(run(settings).get("inserted")).isEqualTo(1);
    assertThat(
            dwh.rows(
                "SELECT version, latest FROM t WHERE id = 1 AND valid_from < valid_to AND NOT EXISTS"
                    + " (SELECT 1 FROM t o WHERE o.id = 1 AND o.version < t.version AND o.valid_to > t.valid_from) ORDER BY 1"))
        .containsExactly("1|f", "2|t");
  }

  @Test
  public void markersEndVersionsAtTheirOwnTime() {
    source("DROP TABLE t; CREATE TABLE t (id int, v text, ts timestamp, gone boolean)");
    source(
        "INSERT INTO t VALUES (1, 'a', '06:00', false), (1, NULL, '07:00', true), (1, 'b', '08:00', false), (1, NULL, '09:00', true)");
    String[] settings =
        with(
            TYPE2,
            DELETING,
            "deletes=marked",
            "delete_marker_field=gone",
            "deleted_column=deleted");
    run(settings);
    assertThat(versions("v, deleted"))
        .containsExactly("1|1|f|<|07:00|a|t", "1|2|f|08:00|09:00|b|t");
    assertSettled("t", settings);
  }

  @Test
  public void severalVersionsOfOneRunOverwriteTheOldOnesOnce() {
    source(
        "DROP TABLE t; CREATE TABLE t (id int, v text, o text, ts timestamp); INSERT INTO t VALUES (1, 'a', 'x', '06:00')");
    String[] settings = with(TYPE2, rows("fields", "field", "name=o;on_change=overwrite"));
    run(settings);
    source("INSERT INTO t VALUES (1, 'b', 'y', '07:00'), (1, 'c', 'z', '08:00')");
    run(settings);
    assertThat(dwh.rows("SELECT v, o FROM t ORDER BY version"))
        .containsExactly("a|z", "b|z", "c|z");
  }

  @Test
  public void keepOverwriteAndIgnoreMakeNoVersion() {
    source(
        "DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY, v text, k text, o text, i text, ts timestamp); INSERT INTO t VALUES (1, 'v1', 'k1', 'o1', 'i1', '06:00')");
    String[] settings =
        with(
            TYPE2,
            rows(
                "fields",
                "field",
                "name=k;on_change=keep",
                "name=o;on_change=overwrite",
                "name=i;on_change=ignore"));
    run(settings);
    source("UPDATE t SET v = 'v2', k = 'k2', i = 'i2', ts = '07:00'");
    run(settings);
    source("UPDATE t SET o = 'o3', i = 'i3', ts = '08:00'");
    assertThat(run(settings).counts()).isEqualTo("updated=1");
    assertThat(versions("v, k, o, i"))
        .containsExactly("1|1|f|<|07:00|v1|k1|o3|i1", "1|2|t|07:00|>|v2|k1|o3|i3");
    assertSettled("t", settings);
  }
}
