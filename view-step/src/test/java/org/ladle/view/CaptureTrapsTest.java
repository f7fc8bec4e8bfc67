package org.ladle.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.ladle.core.step.Connector;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestPostgres;

/** Ways in which a source's changes can be missed, or its application harmed. */
public class CaptureTrapsTest {
  @Rule public final Rig rig = new Rig();

  @Test
  public void transactionThatCommitsAfterALaterOneIsApplied() {
    rig.customersAndOrders().install();
    try (var early = new OpenTransaction(rig.b, "INSERT INTO orders VALUES (11, 2, 6)")) {
      rig.b.execute("INSERT INTO orders VALUES (12, 2, 7)");
      rig.maintain();
      assertThat(rig.rows("v")).containsExactly("Ann|5", "Bo|7");
      early.commit();
    }
    rig.maintain();

    assertThat(rig.rows("v")).containsExactly("Ann|5", "Bo|6", "Bo|7");
  }

  @Test
  public void transactionsGoInTheOrderOfTheirLastWriteNotOfTheirIds() {
    rig.customersAndOrders().set("algorithm", "sweep").set("consistency", "complete").install();
    try (var older = new OpenTransaction(rig.b, "INSERT INTO orders VALUES (11, 2, 1)")) {
      rig.b.execute("UPDATE orders SET total = 6 WHERE id = 10");
      older.execute("UPDATE orders SET total = 7 WHERE id = 10");
      older.execute("UPDATE orders SET total = 8 WHERE id = 10");
      older.commit();
    }

    assertThat(rig.states("maintain", "v"))
        .containsExactly(List.of("Ann|6"), List.of("Ann|8", "Bo|1"));
  }

  @Test
  public void countBelowZeroFailsAndCommitsNothing() {
    rig.customersAndOrders().install();
    rig.warehouse.execute("DELETE FROM v");
    rig.b.execute("UPDATE orders SET total = 6");

    assertThatThrownBy(rig::maintain).hasMessageContainingAll("\"v\" lacks rows", "to \"Rebuild: ");
    assertThat(rig.rows("v")).isEmpty();
  }

  @Test
  public void truncateLeadsToARebuild() {
    rig.customersAndOrders().install();
    rig.b.execute("BEGIN; TRUNCATE orders; INSERT INTO orders VALUES (11, 2, 6); COMMIT");
    MemoryHost host = rig.maintain();

    assertThat(rig.rows("v")).containsExactly("Bo|6");
    assertThat(host.column("strategy")).containsExactly("rebuild");
    assertThat(host.log).contains("Rebuilding the views, as b.public.orders was truncated.");
    assertThat(rig.maintain().emitted).isEmpty();
  }

  @Test
  public void truncateBetweenTheCutAndAQueryShowsNoEmptyTable() {
    rig.customersAndOrders().install();
    rig.b.execute("UPDATE orders SET total = 4");
    rig.a.execute("UPDATE customers SET name = 'Anna' WHERE id = 1");
    rig.before(
        "warehouse",
        "array_agg(",
        () -> rig.b.execute("BEGIN; TRUNCATE orders; INSERT INTO orders VALUES (9, 1, 6); COMMIT"));

    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Anna|6"));
  }

  @Test
  public void tablesAreLockedBeforeTheSnapshotIsTaken() {
    rig.customersAndOrders().install();
    rig.before(
        "b",
        "pg_current_snapshot",
        () ->
            assertThatThrownBy(() -> new OpenTransaction(rig.b, "LOCK orders NOWAIT").close())
                .hasMessageContaining("could not obtain lock"));
    rig.maintain();
    rig.before(
        "b",
        "LOCK ",
        () -> rig.b.execute("BEGIN; TRUNCATE orders; INSERT INTO orders VALUES (9, 1, 6); COMMIT"));

    assertThat(rig.states("rebuild", "v")).containsExactly(List.of("Ann|6"));
  }

  @Test
  public void renamedColumnOrTableBreaksNoWriteAndLosesNoChange() {
    rig.customersAndOrders().install();
    rig.a.execute("UPDATE customers SET name = 'A'");
    rig.a.execute("ALTER TABLE customers RENAME name TO title; ALTER TABLE customers RENAME TO c");
    rig.a.execute("UPDATE c SET title = 'Anna' WHERE id = 1");

    assertThatThrownBy(rig::maintain).hasMessageContaining("no table \"customers\"");
    assertThat(rig.rows("v")).containsExactly("Ann|5");
    rig.a.execute("ALTER TABLE c RENAME TO customers; ALTER TABLE customers RENAME title TO name");
    rig.maintain();
    assertThat(rig.rows("v")).containsExactly("Anna|5");
  }

  @Test
  public void columnsThatSwapNamesAreNoticed() {
    rig.customersAndOrders().install();
    rig.a.execute(
        "ALTER TABLE customers RENAME name TO x; ALTER TABLE customers RENAME note TO name");

    failsUntilInstalledAgain("null|5");
  }

  @Test
  public void otherColumnsComeAndGoUnnoticed() {
    rig.customersAndOrders().install();
    rig.a.execute("UPDATE customers SET name = 'A'");
    rig.a.execute("ALTER TABLE customers DROP note, ADD age int DEFAULT 3");
    rig.a.execute("ALTER TABLE customers ALTER age TYPE text; UPDATE customers SET name = 'Anna'");

    assertThat(rig.maintain().column("strategy")).containsExactly("incremental");
    assertThat(rig.rows("v")).containsExactly("Anna|5");
  }

  @Test
  public void columnsNamedLikeTheTriggersOwnWordsBreakNoWrite() {
    rig.customersAndOrders().install();
    for (String word : "s r n seq xid c1 new old found tg_op new_rows old_rows log_1".split(" ")) {
      rig.b.execute("ALTER TABLE orders ADD " + word + " text");
    }
    rig.b.execute("UPDATE orders SET total = 6");
    rig.b.execute("SET session_replication_role = replica; UPDATE orders SET total = total + 1");

    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Ann|7"));
  }

  @Test
  public void capturedColumnNamedLikeTheRowTriggersOwnBreaksNoWrite() {
    rig.a.execute("CREATE TABLE t (ladle_table int)");
    rig.view("v", "SELECT ladle_table AS x FROM a.t").install();
    rig.a.execute("SET session_replication_role = replica; INSERT INTO t VALUES (1)");

    assertThat(rig.states("maintain", "v")).containsExactly(List.of("1"));
  }

  @Test
  public void droppedColumnBreaksNoWrite() {
    rig.customersAndOrders().install();
    rig.a.execute("ALTER TABLE customers DROP name");
    rig.a.execute("INSERT INTO customers VALUES (3); DELETE FROM customers WHERE id = 2");
    rig.a.execute("ALTER TABLE customers ADD name text DEFAULT 'new'");

    failsUntilInstalledAgain("new|5");
  }

  @Test
  public void partitionedTablesColumnIsWidenedBetweenWrites() {
    partitionedOrders().install();
    rig.b.execute(
        "INSERT INTO orders VALUES (1, 1, 1); ALTER TABLE orders ALTER customer TYPE bigint; INSERT INTO low VALUES (2, 2, 2), (3, 5000000000, 3)");
    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Ann|1", "Bo|2"));
  }

  @Test
  public void droppedPrimaryKeyThatAViewReliedOnIsNoticed() {
    rig.customersAndOrders().view("w", "SELECT id FROM b.orders").install();
    rig.b.execute("ALTER TABLE orders DROP CONSTRAINT orders_pkey");
    assertThat(rig.maintain().column("strategy")).containsExactly("rebuild");

    rig.view("w", "SELECT id, name FROM a.customers GROUP BY id").install();
    rig.a.execute("ALTER TABLE customers DROP CONSTRAINT customers_pkey");
    assertThatThrownBy(rig::maintain).hasMessageContaining("name is neither in GROUP BY");
  }

  @Test
  public void rowsDeletedFromALogAreFoundByVerify() {
    rig.customersAndOrders().install();

    rig.b.execute("UPDATE orders SET total = 6; DELETE FROM " + Rig.capture(rig.b) + ".log_1");

    assertThatThrownBy(() -> rig.run("verify")).hasMessageContaining("missing: 1, extra: 1");
    assertThat(rig.states("rebuild", "v")).containsExactly(List.of("Ann|6"));
  }

  @Test
  public void droppedTriggerIsNoticed() {
    rig.customersAndOrders().install();
    rig.b.execute("DROP TRIGGER " + Rig.capture(rig.b) + "_1_update ON orders");
    rig.b.execute("UPDATE orders SET total = 6");

    failsUntilInstalledAgain("Ann|6");
  }

  @Test
  public void triggerThatWasOffForAWhileIsNoticed() {
    rig.customersAndOrders().install();
    String trigger = Rig.capture(rig.b) + "_1_update";
    rig.b.execute("ALTER TABLE orders DISABLE TRIGGER " + trigger);
    rig.b.execute("UPDATE orders SET total = 6; ALTER TABLE orders ENABLE TRIGGER " + trigger);

    failsUntilInstalledAgain("Ann|6");
  }

  @Test
  public void droppedCaptureSchemaIsNoticedAndBreaksNoWrite() {
    rig.customersAndOrders().install();
    rig.b.execute("DROP SCHEMA " + Rig.capture(rig.b) + " CASCADE; UPDATE orders SET total = 6");

    failsUntilInstalledAgain("Ann|6");
  }

  @Test
  public void droppedLogIsNoticedAndBreaksNoWrite() {
    rig.customersAndOrders().install();
    rig.b.execute(
        "DROP TABLE " + Rig.capture(rig.b) + ".log_1 CASCADE; UPDATE orders SET total = 6");

    failsUntilInstalledAgain("Ann|6");
  }

  private void failsUntilInstalledAgain(String row) {
    assertThatThrownBy(rig::maintain).hasMessageContaining("(Views tab) to \"Install: ");
    assertThat(rig.rows("v")).containsExactly("Ann|5");
    rig.install();
    assertThat(rig.rows("v")).containsExactly(row);
  }

  @Test
  public void writesToPartitionsAreCaptured() {
    partitionedOrders().view("w", "SELECT total FROM b.low").install();
    rig.b.execute("INSERT INTO low (id, customer, total) VALUES (1, 1, 1), (2, 1, 2)");
    rig.b.execute("INSERT INTO orders VALUES (3, 2, 3); UPDATE orders SET id = 101 WHERE id = 1");

    assertThat(rig.maintain().column("strategy")).containsExactly("incremental");
    assertThat(rig.rows("v")).containsExactly("Ann|1", "Ann|2", "Bo|3");
    assertThat(rig.rows("w")).containsExactly("2", "3");
  }

  @Test
  public void partitionThatIsAttachedTruncatedOrDetachedLeadsToARebuild() {
    partitionedOrders().install();
    rig.b.execute("CREATE TABLE more (LIKE orders); INSERT INTO more VALUES (200, 2, 9)");
    rig.b.execute("ALTER TABLE orders ATTACH PARTITION more FOR VALUES FROM (200) TO (300)");
    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Bo|9"));
    rig.b.execute("TRUNCATE more; INSERT INTO more VALUES (201, 1, 8)");
    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Ann|8"));
    rig.b.execute("ALTER TABLE orders DETACH PARTITION more");
    assertThat(rig.states("maintain", "v")).containsExactly(List.of());
  }

  @Test
  public void partitionAttachedDuringAQueryShowsNoMixedState() {
    partitionedOrders().install();
    rig.b.execute(
        "CREATE TABLE more (LIKE orders); INSERT INTO more VALUES (200, 2, 9), (201, 1, 8)");
    rig.a.execute(
        "INSERT INTO customers VALUES (3, 'Cy'); UPDATE customers SET name = 'B' WHERE id = 2");
    String attach = "ALTER TABLE orders ATTACH PARTITION more FOR VALUES FROM (200) TO (300)";
    rig.before("b", "FROM unnest('", () -> rig.b.execute(attach));

    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Ann|8", "B|9"));
  }

  private Rig partitionedOrders() {
    rig.customersAndOrders();
    rig.b.execute(
        """
        DROP TABLE orders;
        CREATE TABLE orders (id int, customer int, total numeric) PARTITION BY RANGE (id);
        CREATE TABLE low (total numeric, customer int, id int);
        ALTER TABLE orders ATTACH PARTITION low FOR VALUES FROM (0) TO (100);
        CREATE TABLE high PARTITION OF orders FOR VALUES FROM (100) TO (200)
        """);
    return rig;
  }

  @Test
  public void writesInTheReplicaRoleAreCapturedOnce() {
    rig.customersAndOrders().install();
    rig.b.execute("SET session_replication_role = replica; INSERT INTO orders VALUES (11, 2, 6)");
    rig.b.execute("UPDATE orders SET total = total + 1; DELETE FROM orders WHERE id = 10");
    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Bo|7"));
    rig.b.execute("TRUNCATE orders");
    assertThat(rig.states("maintain", "v")).containsExactly(List.of());
  }

  @Test
  public void upsertCascadeSavepointAndRollbackAreCapturedAsTheyEnded() {
    rig.customersAndOrders();
    rig.b.execute("CREATE TABLE known (id int PRIMARY KEY); INSERT INTO known VALUES (1), (2)");
    rig.b.execute(
        "ALTER TABLE orders ADD FOREIGN KEY (customer) REFERENCES known ON DELETE CASCADE");
    rig.install();
    rig.b.execute("BEGIN; INSERT INTO orders VALUES (13, 1, 1); ROLLBACK");
    rig.b.execute(
        """
        BEGIN;
        INSERT INTO orders VALUES (10, 1, 6), (11, 2, 7) ON CONFLICT (id) DO UPDATE SET total = 6;
        SAVEPOINT s; DELETE FROM orders; ROLLBACK TO s; INSERT INTO orders VALUES (12, 1, 8);
        COMMIT
        """);
    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Ann|6", "Ann|8", "Bo|7"));
    rig.b.execute("DELETE FROM known WHERE id = 1");
    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Bo|7"));
  }

  @Test
  public void rowLevelSecurityFailsLoudly() {
    ownedByAnOrdinaryRole().install();
    rig.b.execute("ALTER TABLE orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");
    rig.a.execute("UPDATE customers SET name = 'Anna'");

    assertThatThrownBy(rig::maintain).hasMessageContaining("row-level security");
    assertThatThrownBy(() -> rig.run("rebuild")).hasMessageContaining("row-level security");
    assertThat(rig.rows("v")).containsExactly("Ann|5");
  }

  @Test
  public void applicationNeedsNoRightsOnTheCapture() {
    ownedByAnOrdinaryRole().install();
    role("view_clerk");
    rig.b.execute("GRANT INSERT ON orders TO view_clerk; SET ROLE view_clerk");
    rig.b.execute("INSERT INTO orders VALUES (11, 2, 6)");

    assertThatThrownBy(() -> rig.b.execute("TABLE " + Rig.capture(rig.b) + ".log_1"))
        .rootCause()
        .hasMessageContaining("permission denied");
    assertThat(rig.states("maintain", "v")).containsExactly(List.of("Ann|5", "Bo|6"));
    rig.run("uninstall");
  }

  private Rig ownedByAnOrdinaryRole() {
    role("view_owner");
    rig.customersAndOrders().b.execute("ALTER TABLE orders OWNER TO view_owner");
    for (TestPostgres database : List.of(rig.b, rig.warehouse)) {
      database.execute("GRANT CREATE ON DATABASE " + database.database() + " TO view_owner");
      rig.connectors.put(database.name(), new AsRole(database, "view_owner"));
    }
    return rig;
  }

  private void role(String name) {
    if (rig.b.rows("SELECT FROM pg_roles WHERE rolname = '" + name + "'").isEmpty()) {
      rig.b.execute("CREATE ROLE " + name + " LOGIN");
    }
  }

  private record AsRole(TestPostgres database, String role) implements Connector {
    @Override
    public String name() {
      return database.name();
    }

    @Override
    public Connection open() throws SQLException {
      return database.openAs(role);
    }
  }
}
