package org.ladle.incremental;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.After;
import org.junit.Before;
import org.ladle.core.Messages;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.Settings;
import org.ladle.core.setting.Tab;
import org.ladle.core.setting.TableSetting;
import org.ladle.core.step.Peer;
import org.ladle.core.step.Step;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestPostgres;

/**
 * A source and a target database, with {@code t (id, v, ts)} in both unless a test says otherwise.
 */
abstract class LoaderTestBase {
  static final TestPostgres SRC = new TestPostgres("src");
  static final TestPostgres DWH = new TestPostgres("dwh");
  static final String T = "CREATE TABLE t (id int PRIMARY KEY, v text, ts timestamp)";
  static final RowLayout T_LAYOUT =
      RowLayout.of(
          Field.of("id", FieldType.INTEGER),
          Field.of("v", FieldType.STRING),
          Field.of("ts", FieldType.TIMESTAMP));
  static final String DELETING = "scenario=insert_update_delete";

  private final TimeZone jvmZone = TimeZone.getDefault();

  @Before
  public void emptyDatabases() {
    both("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  }

  @After
  public void restoreZone() {
    TimeZone.setDefault(jvmZone);
  }

  static void jvmZone(String zone) {
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(zone)));
  }

  /** Loads, after a dry run that must give the same counts. */
  static String rehearsed(String... settings) {
    String dry = load(with(settings, "dry_run=Y")).counts();
    assertThat(load(settings).counts()).isEqualTo(dry);
    return dry;
  }

  /** The same, before a run that must write nothing. */
  static String settled(String table, String... settings) {
    String counts = rehearsed(settings);
    assertIdle(table, settings);
    return counts;
  }

  /** A Sorted Duplicate Filter whose key {@code id} has these flags. */
  static Peer filterById(String flags) {
    TableSetting keys =
        TableSetting.of(
            "keys",
            "key",
            Setting.named("name"),
            Setting.flag("ignore_case"),
            Setting.flag("trim"));
    Form form = new Form(Messages.CORE, new Tab("general", keys));
    Settings settings =
        new Settings(
            form, MemoryHost.parse(form, rows("keys", "key", "name=id;" + flags)), name -> null);
    return new Peer("SortedDuplicateFilter", "filter", settings);
  }

  static void both(String sql) {
    SRC.execute(sql);
    DWH.execute(sql);
  }

  /** Runs SQL at the source, where a bare '10:00' is that time on 1 May 2024. */
  static void source(String sql) {
    SRC.execute(sql.replaceAll("'(\\d\\d:\\d\\d)", "'2024-05-01 $1"));
  }

  static Timestamp at(String time) {
    return Timestamp.valueOf("2024-05-01 " + time + ":00");
  }

  /** The target's rows, with that day and zero seconds left out. */
  static List<String> target(String query) {
    return DWH.rows(query).stream()
        .map(row -> row.replaceAll("2024-05-01 (\\d\\d:\\d\\d)(:00(?![.]))?", "$1"))
        .toList();
  }

  static List<String> t() {
    return target("SELECT * FROM t ORDER BY 1, 2");
  }

  static void assertMirrored(String query) {
    assertThat(DWH.rows(query)).isEqualTo(SRC.rows(query));
  }

  /** Rows of a table setting, each written as {@code column=value;column=value}. */
  static String rows(String table, String row, String... rows) {
    StringBuilder xml = new StringBuilder();
    for (String cells : rows) {
      xml.append(
          element(
              row, Arrays.stream(cells.split(";")).map(LoaderTestBase::xml).collect(joining())));
    }
    return element(table, xml.toString());
  }

  static String[] with(String[] settings, String... more) {
    return Stream.concat(Stream.of(settings), Stream.of(more)).toArray(String[]::new);
  }

  static String keys(String names) {
    return rows("keys", "key", "name=" + names);
  }

  /**
   * A loader from src.t to dwh.t by ts. Settings are {@code name=value}, or XML; later ones win.
   */
  static MemoryHost loader(String... settings) {
    return step(new LoaderStep(), "source_connection=src", settings);
  }

  static MemoryHost streamLoader(String... settings) {
    return step(new LoaderStep(), "source_kind=stream", with(settings, "source_table="));
  }

  /** A mirror from src to dwh. */
  static MemoryHost mirror(String... settings) {
    MemoryHost host =
        new MemoryHost(
            new MirrorStep(),
            Stream.concat(Stream.of("source_connection=src", "connection=dwh"), Stream.of(settings))
                .map(LoaderTestBase::xml)
                .collect(joining()));
    host.connections.addAll(List.of(SRC, DWH));
    return host;
  }

  static String tables(String... rows) {
    return rows("tables", "table", rows);
  }

  /** The tables that a mirror has changed, each as "name inserted/updated/deleted". */
  static List<String> changes(MemoryHost host) {
    return IntStream.range(0, host.emitted.size())
        .filter(i -> !host.column("changed").get(i).equals(0L))
        .mapToObj(
            i ->
                "%s %s/%s/%s"
                    .formatted(
                        Stream.of("source_table", "inserted", "updated", "deleted")
                            .map(field -> host.column(field).get(i))
                            .toArray()))
        .sorted()
        .toList();
  }

  static MemoryHost input(String... settings) {
    return step(new InputStep(), "source_connection=src", settings);
  }

  static Summary load(String... settings) {
    return summary(loader(settings).run());
  }

  /** Loads again, and checks that no row of the table is written. */
  static void assertIdle(String table, String... settings) {
    String versions = "SELECT xmin::text, ctid::text FROM " + table + " ORDER BY 1, 2";
    List<String> before = DWH.rows(versions);
    assertThat(load(settings).get("changed")).isZero();
    assertThat(DWH.rows(versions)).isEqualTo(before);
  }

  static Summary summary(MemoryHost host) {
    assertThat(host.emitted).hasSize(1);
    return new Summary(host);
  }

  record Summary(MemoryHost host) {
    long get(String field) {
      return (Long) host.column(field).get(0);
    }

    String text(String field) {
      return (String) host.column(field).get(0);
    }

    /** The counts that are not zero, apart from the rows read and the total. */
    String counts() {
      return Stream.of(
              "inserted",
              "updated",
              "unchanged",
              "stale",
              "deleted",
              "repointed",
              "lookup_misses",
              "rejected")
          .filter(field -> get(field) != 0)
          .map(field -> field + "=" + get(field))
          .collect(joining(" "));
    }
  }

  private static MemoryHost step(Step step, String first, String... settings) {
    MemoryHost host = new MemoryHost(step, stepXml(first, settings));
    host.connections.addAll(List.of(SRC, DWH));
    return host;
  }

  /** The stored settings of a {@link #loader}. */
  static String loaderXml(String... settings) {
    return stepXml("source_connection=src", settings);
  }

  private static String stepXml(String first, String... settings) {
    return Stream.concat(
            Stream.of(first, "source_table=t", "connection=dwh", "table=t", "timestamp_field=ts"),
            Stream.of(settings))
        .map(LoaderTestBase::xml)
        .collect(joining());
  }

  private static String xml(String setting) {
    if (setting.isEmpty() || setting.startsWith("<")) {
      return setting;
    }
    String[] parts = setting.split("=", 2);
    return element(parts[0], parts[1].replace("&", "&amp;").replace("<", "&lt;"));
  }

  private static String element(String name, String content) {
    return "<" + name + ">" + content + "</" + name + ">";
  }
}
