package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ladle.incremental.settings.LoadSettings.KEYS;
import static org.ladle.incremental.settings.LoadSettings.KEY_COLUMN;
import static org.ladle.incremental.settings.LoadSettings.LOOKUPS;
import static org.ladle.incremental.settings.LoadSettings.NAME;
import static org.ladle.incremental.settings.LoadSettings.SOURCE_TABLE;
import static org.ladle.incremental.settings.LoadSettings.SURROGATE_COLUMN;
import static org.ladle.incremental.settings.LoadSettings.TABLE;
import static org.ladle.incremental.settings.LoadSettings.TIMESTAMP_FIELD;

import java.util.List;
import org.junit.Test;
import org.ladle.core.StopSignal;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.Copies;
import org.ladle.core.step.Steps;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestConnector;

public class PlanningTest extends LoaderTestBase {
  private static final Advisor ADVISOR = new LoaderStep().advisor();

  private static List<String> errors(MemoryHost host) {
    return Steps.errors(new LoaderStep(), host);
  }

  /** Checks that there is one error for each text, which holds it. */
  private static void assertErrors(MemoryHost host, String... texts) {
    List<String> errors = errors(host);
    assertThat(errors).hasSameSizeAs(texts);
    for (String text : texts) {
      assertThat(errors).anyMatch(error -> error.contains(text), text);
    }
  }

  @Test
  public void allBadSettingsAreNamedAtOnce() {
    source("CREATE TABLE t (id int, v text, blob bytea, extra int, ts text)");
    DWH.execute("CREATE TABLE t (id int, v text, blob text, ts timestamp, must int NOT NULL)");
    assertErrors(
        loader(
            keys("id, nope"),
            "scenario=upsert",
            "source_filter=wrong > 1",
            "target_filter=(",
            rows("fields", "field", "name=v;column=w")),
        "(scenario): \"upsert\" is not a legal value. Use one of: insert_only,",
        "(keys): There is no field \"nope\". Use one of: id, v,",
        "(source_filter)",
        "(target_filter)",
        "(fields): There is no column \"w\"",
        "(fields): The field \"blob\" (bytea) cannot be loaded",
        "(new_fields): The field \"extra\" has no column",
        "(fields): The column \"must\"");
  }

  @Test
  public void missingTablesAndDeadConnectionsAreNamed() {
    assertErrors(
        loader(),
        "(source_table): The connection \"src\" has no table \"t\"",
        "(table): There is no table public.t");
    source(T);
    MemoryHost host = loader("timestamp_field=nope");
    host.connections.set(1, new TestConnector("dwh", () -> DWH.openAs("nobody")));
    assertErrors(
        host,
        "(connection): The connection \"dwh\" cannot be opened",
        "(timestamp_field): There is no field");
    assertErrors(
        loader("connection=other", "source_connection=${X}"),
        "Create it, or use one of: src, dwh",
        "${X} is not set");
  }

  @Test
  public void severalCopiesAndATransactionalHostAreRefused() {
    both(T);
    MemoryHost host = loader();
    host.copies = Copies.UNPARTITIONED;
    host.transactional = true;
    assertErrors(host, "several copies", "is transactional");
  }

  @Test
  public void unsafeCombinationsAreRefused() {
    both("CREATE TABLE t (id int, v text, ts bigint)");
    assertErrors(loader(), "(keys): No key is set");
    both("DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY, v text, ts uuid)");
    assertErrors(loader(), "(timestamp_field): \"ts\" has the type uuid");
    both("DROP TABLE t;" + T);
    assertErrors(loader(DELETING, "source_filter=id > 0"), "(target_filter)");
    assertErrors(streamLoader(DELETING).feed(T_LAYOUT), "(stream_is_complete)");
    assertErrors(loader().feed(T_LAYOUT), "its rows would be lost");
    assertErrors(streamLoader(), "No hop leads");
    assertErrors(
        loader(rows("fields", "field", "name=ts;on_change=keep")), "must follow the timestamp");
    assertErrors(loader(rows("fields", "field", "name=v;on_change=overwrite")), "needs history");
    assertErrors(loader("read_from=01/02/2024"), "(read_from)");
    assertErrors(
        loader(DELETING, "on_referenced_delete=null_row", "null_row_key=none"), "(null_row_key)");
  }

  @Test
  public void streamThatAnnouncesNoFieldsIsCheckedAtItsFirstRow() {
    DWH.execute(T);
    MemoryHost host =
        streamLoader(keys("nope")).feed(T_LAYOUT, MemoryHost.row(1L, "a", at("10:00")));
    host.layoutKnownEarly = false;
    assertThat(errors(host)).isEmpty();
    assertThatThrownBy(host::run).hasMessageContaining("There is no field \"nope\"");
  }

  @Test
  public void getFieldsProposesThePrimaryKeyAndTheTimestamp() {
    source("CREATE TABLE t (a int, b int, updated_at timestamp, born date, PRIMARY KEY (b, a))");
    SettingValues proposed = ADVISOR.propose(loader("timestamp_field="));
    assertThat(proposed.text(TIMESTAMP_FIELD)).isEqualTo("updated_at");
    assertThat(proposed.rows(KEYS)).extracting(row -> row.text(NAME)).containsExactly("b", "a");
  }

  @Test
  public void pickListsComeFromTheRightDatabase() {
    source(T + "; CREATE VIEW u AS SELECT 1");
    DWH.execute("CREATE TABLE t (x int); CREATE TABLE dim (sk int)");
    MemoryHost host = loader(rows("lookups", "lookup", "field=id;table=dim"));
    Settings settings = host.settings();
    assertThat(ADVISOR.names(host, SOURCE_TABLE, settings)).containsExactly("t", "u");
    assertThat(ADVISOR.names(host, TABLE, settings)).containsExactly("dim", "t");
    assertThat(ADVISOR.names(host, TIMESTAMP_FIELD, settings)).containsExactly("id", "v", "ts");
    assertThat(ADVISOR.names(host, SURROGATE_COLUMN, settings)).containsExactly("x");
    assertThat(ADVISOR.names(host, KEY_COLUMN, settings.rows(LOOKUPS).get(0)))
        .containsExactly("sk");
  }

  @Test
  public void sqlButtonMakesTheTargetFitAndEndsTheWarnings() {
    source(T + "; CREATE INDEX ON t (ts)");
    DWH.execute("CREATE TABLE t (id int, v text, ts timestamp)");
    assertThat(Steps.warnings(new LoaderStep(), loader()))
        .hasSize(2)
        .allMatch(text -> text.contains("CREATE INDEX"));
    for (String start : List.of("ALTER TABLE t DROP v", "DROP TABLE t")) {
      DWH.execute(start);
      MemoryHost host =
          loader("history=type2", "surrogate_column=sk", "surrogate_sequence=public.numbers");
      DWH.execute(ADVISOR.sql(host).orElseThrow().text());
      assertThat(errors(host)).isEmpty();
      assertThat(Steps.warnings(new LoaderStep(), host)).isEmpty();
      assertThat(ADVISOR.sql(host)).isEmpty();
    }
  }

  @Test
  public void previewShowsWatermarkSqlAndCountsAndChangesNothing() {
    both(T + "; INSERT INTO t VALUES (1, 'a', '2024-05-01 10:00'), (2, 'b', '2024-05-01 10:00')");
    load(DELETING, "look_back=900");
    source("UPDATE t SET id = 3 WHERE id = 2");
    assertThat(ADVISOR.previewChanges(loader(DELETING), StopSignal.NEVER))
        .contains(
            "Watermark now: 2024-05-01 09:45:00",
            "SELECT \"id\", \"v\", \"ts\" FROM",
            "would insert 1, update 0 and delete 1");
    assertThat(t()).containsExactly("1|a|10:00", "2|b|10:00");
  }

  @Test
  public void impactListsWhatIsReadAndWritten() {
    both(T);
    assertThat(ADVISOR.impact(loader(DELETING)))
        .extracting(i -> i.access() + " " + i.connection() + " " + i.table() + " " + i.column())
        .contains(
            "READ src public.t v",
            "WRITE dwh public.t id",
            "UPDATE dwh public.t v",
            "DELETE dwh public.t ")
        .doesNotContain("UPDATE dwh public.t id");
  }
}
