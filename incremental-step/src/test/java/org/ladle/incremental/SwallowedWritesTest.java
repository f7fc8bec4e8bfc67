package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Test;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestConnector;

/** Row security, rules and triggers can drop or change a write without an error. */
public class SwallowedWritesTest extends LoaderTestBase {
  private static final String SKIP =
      "CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';";

  @BeforeClass
  public static void createRole() {
    DWH.execute("CREATE ROLE tenant LOGIN");
  }

  @Before
  public void createTables() {
    both(T);
    source("INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '10:00')");
  }

  private static Summary loadAsTenant(String... settings) {
    MemoryHost host = loader(settings);
    host.connections.set(1, new TestConnector("dwh", () -> DWH.openAs("tenant")));
    return summary(host.run());
  }

  private static void secure(String table, String policies) {
    DWH.execute(
        "GRANT ALL ON SCHEMA public TO tenant; GRANT ALL ON ALL TABLES IN SCHEMA public TO tenant; GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO tenant; ALTER TABLE "
            + table
            + " ENABLE ROW LEVEL SECURITY; "
            + policies);
  }

  @Test
  public void updateOrDeleteThatRowSecurityDropsFailsAndKeepsTheWatermark() {
    for (String history : List.of("history=none", "history=type2")) {
      DWH.execute("DROP TABLE t");
      source("TRUNCATE t; INSERT INTO t VALUES (1, 'a', '06:00'), (2, 'b', '10:00')");
      load("create_table=Y", history);
      secure(
          "t",
          "CREATE POLICY r ON t FOR SELECT USING (true); CREATE POLICY w ON t FOR INSERT WITH CHECK (true)");
      List<String> before = t();
      source("DELETE FROM t WHERE id = 1");
      assertThatThrownBy(() -> loadAsTenant(history, DELETING))
          .hasMessageContainingAll("0 of 1", "row security");
      source("UPDATE t SET v = 'new', ts = '11:00'");
      assertThatThrownBy(() -> loadAsTenant(history)).hasMessageContaining("0 of 1");
      assertThat(t()).isEqualTo(before);
      DWH.execute("CREATE POLICY u ON t FOR UPDATE USING (true)");
      assertThat(loadAsTenant(history).get("updated")).isEqualTo(1);
    }
  }

  @Test
  public void rowThatTheRoleCannotReadBackFails() {
    DWH.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
    secure(
        "t",
        "CREATE POLICY r ON t FOR SELECT USING (id = 1); CREATE POLICY w ON t FOR INSERT WITH CHECK (true)");
    assertThatThrownBy(SwallowedWritesTest::loadAsTenant).hasMessageContaining("1 of 2");
  }

  @Test
  public void insertThatATriggerDropsFails() {
    DWH.execute(
        SKIP
            + "CREATE TRIGGER s BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.id = 2) EXECUTE FUNCTION skip()");
    assertThatThrownBy(LoaderTestBase::load).hasMessageContaining("1 of 2");
    assertThat(t()).isEmpty();
  }

  @Test
  public void triggerThatRoutesRowsToAnInheritingTableLosesNothing() {
    DWH.execute(
        "CREATE TABLE child () INHERITS (t); CREATE FUNCTION route() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO child VALUES (NEW.*); RETURN NULL; END';"
            + "CREATE TRIGGER r BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION route()");
    assertThat(load().counts()).isEqualTo("inserted=2");
    assertMirrored("SELECT * FROM t ORDER BY 1");
  }

  @Test
  public void triggerThatChangesALoadedColumnFailsByKeyAndColumn() {
    DWH.execute(
        "CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.v = upper(NEW.v); RETURN NEW; END';"
            + "CREATE TRIGGER s BEFORE INSERT OR UPDATE ON t FOR EACH ROW WHEN (NEW.id = 2) EXECUTE FUNCTION shout()");
    assertThatThrownBy(LoaderTestBase::load)
        .hasMessageContainingAll("id=2", "\"v\"", "Keep the first value");
    String keep = rows("fields", "field", "name=v;on_change=keep");
    load(keep);
    assertIdle("t", keep);
  }

  @Test
  public void factsThatAreNotRepointedFailTheDelete() {
    load();
    DWH.execute(
        SKIP
            + "CREATE TABLE fact (who int); INSERT INTO fact VALUES (1); CREATE TRIGGER s BEFORE UPDATE ON fact FOR EACH ROW EXECUTE FUNCTION skip()");
    source("DELETE FROM t WHERE id = 1");
    assertThatThrownBy(
            () ->
                load(
                    DELETING,
                    "on_referenced_delete=null_row",
                    rows("facts", "fact", "table=fact;column=who")))
        .hasMessageContainingAll("public.fact", "0 of 1");
  }
}
