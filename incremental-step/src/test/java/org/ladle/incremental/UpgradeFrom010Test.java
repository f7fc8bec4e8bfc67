package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import org.junit.Test;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestConnector;

/** Release 0.1.0 had other signatures, and fewer columns in {@code ladle_runs}. */
public class UpgradeFrom010Test extends UpgradeContract {
  public UpgradeFrom010Test() {
    super("0.1.0");
  }

  @Test
  public void firstRunReadsEverythingAndTheNextGoesByItsWatermark() {
    LOADS.forEach(
        (table, settings) -> {
          assertThat(load(settings).text("watermark_from")).as(table).isNull();
          assertThat(load(settings).text("watermark_from")).as(table).isNotNull();
        });
  }

  @Test
  public void dryRunUpgradesNothing() {
    source("DELETE FROM t WHERE id = 2");
    assertThat(load(with(CUSTOMER, "dry_run=Y")).get("deleted")).isEqualTo(1);
    assertThat(
            DWH.rows(
                "SELECT 1 FROM pg_attribute WHERE attrelid = 'ladle_runs'::regclass AND attname = 'all_keys'"))
        .isEmpty();
    assertThat(
            DWH.rows(
                "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename LIKE 'ladle%'"))
        .hasSize(2);
  }

  @Test
  public void oldRunsOfAnotherStepHoldBackDeletes() {
    DWH.execute("UPDATE ladle_runs SET step_name = 'Other' WHERE target_table = 'p'");
    source("DELETE FROM p WHERE id = 1");
    assertThatThrownBy(() -> load(PRODUCT)).hasMessageContaining("\"Other\"");
  }

  @Test
  public void roleThatDoesNotOwnTheLogOfRunsIsToldTheStatement() {
    DWH.execute(
        "CREATE ROLE nightly LOGIN; GRANT USAGE ON SCHEMA public TO nightly; GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA public TO nightly");
    MemoryHost host = loader("source_table=bulk", "table=bulk");
    host.connections.set(1, new TestConnector("dwh", () -> DWH.openAs("nightly")));
    String message = catchThrowable(host::run).getMessage();
    DWH.execute(message.substring(message.indexOf("ALTER TABLE")));
    assertThat(summary(host.run()).get("inserted")).isEqualTo(3);
  }

  @Test
  public void logOfRunsInMariaDbIsUpgradedToo() {
    Db dwh = TestMySql.fresh("dwh");
    dwh.serve(loader("create_table=Y")).run();
    dwh.execute(
        "ALTER TABLE ladle_runs DROP source_name, DROP source_signature, DROP all_keys, DROP rows_behind; UPDATE ladle_runs SET format_version = 1, signature = 'old'");
    source("DELETE FROM t WHERE id = 1");
    for (String dry : List.of("dry_run=Y", "dry_run=N")) {
      assertThat(summary(dwh.serve(loader(DELETING, dry)).run()).counts())
          .isEqualTo("unchanged=1 deleted=1");
    }
    assertThat(dwh.rows("SELECT format_version, all_keys + 0 FROM ladle_runs ORDER BY run_id"))
        .containsExactly("1|null", "2|1");
  }
}
