package org.ladle.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.ladle.core.LadleException;
import org.ladle.database.TestPostgres;
import org.ladle.view.algorithm.Fault;

/**
 * Writers move money between orders on real databases while the loader is cut off at random. A seed
 * decides between which of the loader's statements each of that happens, and a reader checks the
 * views before every statement that follows a commit. Faults are made by rewriting statements.
 */
public class MovingMoneyTest {
  private static final int TRANSACTIONS = Integer.getInteger("ladle.transactions", 30);
  private static final int MOST_TRANSACTIONS = TRANSACTIONS + 1000;

  @Rule public final Rig rig = new Rig();

  private final Random random = new Random(Long.getLong("ladle.seed", 1));
  private final List<Long> progress = new ArrayList<>();
  private Fault fault = Fault.NONE;
  private int transactionsLeft = MOST_TRANSACTIONS;
  private int statementsLeft;
  private int kills;
  private boolean checks = true;
  private boolean committed;

  @Before
  public void openBank() {
    rig.a.execute(Bank.CUSTOMERS);
    rig.b.execute(Bank.ORDERS);
    rig.c.execute(Bank.PRODUCTS);
  }

  @Test
  public void nestedSweepShowsOnlySoundStates() {
    holds("nested_sweep", "nested_sweep");
  }

  @Test
  public void sweepShowsEveryStateAndOnlySoundOnes() {
    rig.set("consistency", "complete");
    holds("sweep", "sweep");

    for (int i = 1; i < progress.size(); i++) {
      assertThat(progress.get(i) - progress.get(i - 1)).isBetween(0L, 1L);
    }
  }

  @Test
  public void strobeShowsOnlySoundStates() {
    holds("strobe", "strobe");
  }

  @Test
  public void viewsWithDifferentAlgorithmsAgree() {
    holds("nested_sweep", "strobe");
  }

  @Test
  public void viewsThatMoveOnTheirOwnConverge() {
    rig.set("consistency", "convergence");
    checks = false;
    holds("strobe", "sweep");
  }

  @Test
  public void readerCatchesMissingCompensation() {
    caught(Fault.NO_COMPENSATION, "nested_sweep");
  }

  @Test
  public void readerCatchesMissingPendingList() {
    caught(Fault.NO_PENDING_LIST, "strobe");
  }

  @Test
  public void readerCatchesReadCommittedQueries() {
    caught(Fault.READ_COMMITTED, "nested_sweep");
  }

  @Test
  public void readerCatchesViewsCommittedSeparately() {
    caught(Fault.SEPARATE_COMMITS, "nested_sweep");
  }

  @Test
  public void firstLoadAndRoundsUnderFreeRunningWritersLoseNothing() throws InterruptedException {
    rig.view("by_customer", Bank.BY_CUSTOMER).view("by_product", Bank.BY_PRODUCT);
    List<Thread> writers = new ArrayList<>();
    sources().forEach(source -> writers.add(Bank.startWriter(source, writers.size(), 2)));
    try {
      rig.install();
      while (progress.stream().distinct().count() < 5) {
        check();
        rig.maintain();
      }
    } finally {
      for (Thread writer : writers) {
        writer.interrupt();
        writer.join();
      }
    }
    endsRight();
  }

  private void caught(Fault made, String algorithm) {
    fault = made;
    assertThatThrownBy(() -> work(algorithm, algorithm))
        .satisfiesAnyOf(
            seen -> assertThat(seen).hasMessageContaining("what the reader sees"),
            refused -> assertThat(refused).hasMessageContaining("lacks rows"));
  }

  private void holds(String first, String second) {
    work(first, second);
    assertThat(hasSeenEnough()).as("kills, and states while the writers ran").isTrue();
    assertThat(progress).isSorted();
    endsRight();
  }

  private boolean hasSeenEnough() {
    return MOST_TRANSACTIONS - transactionsLeft >= TRANSACTIONS
        && kills >= 3
        && (!checks || progress.stream().distinct().count() >= 4);
  }

  private void work(String first, String second) {
    rig.view("by_customer", Bank.BY_CUSTOMER, first).view("by_product", Bank.BY_PRODUCT, second);
    sources().forEach(source -> rig.tap(source.name(), beforeSourceStatement(source)));
    rig.install();
    rig.tap("warehouse", this::beforeWarehouseStatement);
    while (transactionsLeft > 0 && (fault != Fault.NONE || !hasSeenEnough())) {
      int killsBefore = kills;
      statementsLeft = 20 + random.nextInt(50 << random.nextInt(5));
      try {
        rig.maintain();
      } catch (LadleException e) {
        if (kills == killsBefore) {
          throw e;
        }
      }
    }
  }

  private UnaryOperator<String> beforeSourceStatement(TestPostgres source) {
    return sql -> {
      boolean reading = sql.startsWith("COPY") || sql.contains("pg_current_snapshot");
      if (reading && transactionsLeft > 0 && random.nextInt(10) == 0) {
        transactionsLeft--;
        source.execute(Bank.transaction(sources().indexOf(source), random));
      }
      return fault == Fault.READ_COMMITTED ? sql.replace("REPEATABLE READ", "READ COMMITTED") : sql;
    };
  }

  private String beforeWarehouseStatement(String sql) {
    boolean afterCommit = committed;
    committed = sql.equals("COMMIT");
    if (afterCommit && checks) {
      check();
    }
    if (--statementsLeft == 0 && fault == Fault.NONE && transactionsLeft > 0) {
      kills++;
      rig.warehouse.execute(
          "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
              + " WHERE datname = current_database() AND pid <> pg_backend_pid()");
    }
    return mutated(sql);
  }

  private String mutated(String sql) {
    if (fault == Fault.SEPARATE_COMMITS && sql.startsWith("SET LOCAL enable_seqscan")) {
      // This statement goes before each view's change.
      committed = true;
      return "COMMIT";
    }
    if (fault == Fault.NO_COMPENSATION) {
      return sql.replace(" queued WHERE ", " queued WHERE false AND ");
    }
    return fault == Fault.NO_PENDING_LIST
        ? sql.replace(" pending WHERE ", " pending WHERE false AND ")
        : sql;
  }

  private void check() {
    assertThat(rig.warehouse.value(Bank.CHECK)).as("what the reader sees").isEqualTo(Bank.SOUND);
    if (transactionsLeft > 0) {
      progress.add(Long.valueOf(rig.warehouse.value(Bank.PROGRESS)));
    }
  }

  private void endsRight() {
    transactionsLeft = 0;
    rig.maintain();
    check();
    assertThat(rig.warehouse.rows("SELECT id, amount, customer FROM by_product ORDER BY 1"))
        .isEqualTo(rig.b.rows("SELECT id, amount, customer FROM orders ORDER BY 1"));
    assertThat(rig.warehouse.value("SELECT version, product_version FROM by_product"))
        .isEqualTo(
            rig.a.value("SELECT version FROM customers")
                + "|"
                + rig.c.value("SELECT version FROM products"));
    for (TestPostgres source : sources()) {
      assertThat(source.rows("TABLE " + Rig.capture(source) + ".log_1")).isEmpty();
    }
  }

  private List<TestPostgres> sources() {
    return List.of(rig.a, rig.b, rig.c);
  }
}
