package org.ladle.incremental;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameter;
import org.junit.runners.Parameterized.Parameters;
import org.ladle.core.LadleException;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.MySqlServer;
import org.ladle.database.TestServer;
import org.ladle.database.Waiting;

/**
 * A mirror follows the log, from its first load on, while writers move money between three tables
 * and seeded faults strike. The sum in the target shows a lost change or half a transaction at
 * once. The property {@code ladle.soak} sets how many faults must hit, and {@code ladle.seed} the
 * seed.
 */
@RunWith(Parameterized.class)
public class LogSoakTest {
  private static final int FAULTS = Integer.getInteger("ladle.soak", 8);
  private static final String SETTINGS =
      "<source_connection>src</source_connection><connection>dwh</connection><detect>log</detect><audit>off</audit>";
  private static final String SUM =
      "SELECT (SELECT sum(v) FROM a) + (SELECT sum(v) FROM b) + (SELECT sum(v) FROM h)";
  private static final int ROWS = 40;

  private enum Fault {
    BEFORE_COMMIT,
    AFTER_COMMIT,
    BEFORE_ACKNOWLEDGEMENT,
    AFTER_ACKNOWLEDGEMENT,
    CUT,
    KILLED_PROCESS,
    KILLED_SOURCE,
    KILLED_TARGET
  }

  @Parameter public String kind;

  private final Random random = new Random(Long.getLong("ladle.seed", 1));
  private final Map<Fault, Integer> hits = new TreeMap<>();
  private final List<String> wrongSums = new CopyOnWriteArrayList<>();
  private final AtomicInteger commits = new AtomicInteger();
  private final AtomicInteger reads = new AtomicInteger();
  private volatile boolean running = true;
  private String sourceUrl;
  private String targetUrl;
  private Runnable crashSource;
  private Runnable crashTarget;
  private int requests = 100;
  private int followed;

  @Parameters(name = "{0}")
  public static List<String> kinds() {
    return List.of("PostgreSQL", "MySQL");
  }

  @Test
  public void targetEndsEqualAndNeverShowsAPartialTransaction() {
    try (TestServer target = new TestServer();
        TestServer source = kind.equals("MySQL") ? null : new TestServer()) {
      targetUrl = url(target);
      crashTarget = () -> crash(target);
      if (source == null) {
        TestMySql.freshWithRowLog("src");
        sourceUrl = MySqlServer.url(TestMySql.rowLogging().port(), "src");
        crashSource = TestMySql.rowLogging()::crash;
      } else {
        sourceUrl = url(source);
        crashSource = () -> crash(source);
      }
      soak(Db.at("src", sourceUrl), Db.at("dwh", targetUrl));
    }
  }

  private void soak(Db source, Db target) {
    String rows =
        IntStream.range(0, ROWS)
            .mapToObj(slot -> "(%1$d, %1$d, 0)".formatted(slot))
            .collect(joining(", "));
    Stream.of("a", "b")
        .forEach(
            table ->
                source.execute(
                    "CREATE TABLE %1$s (id bigint PRIMARY KEY, slot int, v int); INSERT INTO %1$s VALUES %2$s"
                        .formatted(table, rows)));
    // In PostgreSQL it has no key, and is followed by how it grows.
    source.execute(
        "CREATE TABLE h (id serial%s, v int); INSERT INTO h (v) VALUES (0)"
            .formatted(kind.equals("MySQL") ? " PRIMARY KEY" : ""));
    List<Future<?>> others =
        List.of(
            repeat(source, this::transfer),
            repeat(source, this::transfer),
            repeat(target, this::read));
    try {
      Waiting.until("the writers are at work", () -> commits.get() > 0);
      load(source, target);
      for (int hit = 0, tries = 0; hit < FAULTS; tries++) {
        assertThat(tries).as("tries until enough faults have hit").isLessThan(3 * FAULTS + 20);
        hit += disturb(fault(hit), source, target) ? 1 : 0;
        load(source, target);
        assertThat(wrongSums).as("after %s", hits).isEmpty();
      }
    } finally {
      running = false;
      others.forEach(Waiting::result);
    }
    load(source, target);
    Stream.of("a", "b", "h")
        .map(table -> "SELECT * FROM " + table + " ORDER BY id")
        .forEach(query -> assertThat(target.rows(query)).isEqualTo(source.rows(query)));
    assertThat(wrongSums).isEmpty();
    assertThat(reads.get()).isGreaterThan(FAULTS);
    assertThat(followed).as("loads that needed no comparison").isGreaterThan(FAULTS / 2);
    System.out.printf(
        "%s: %s; %d loads after them by the log alone; %s commits, %s reads%n",
        kind, hits, followed, commits, reads);
  }

  /** Kills take long, so only every third turn through the faults has them. */
  private static Fault fault(int hit) {
    int all = Fault.values().length;
    int cuts = Fault.KILLED_PROCESS.ordinal();
    int place = hit % (all + 2 * cuts);
    return Fault.values()[place < all ? place : (place - all) % cuts];
  }

  private void load(Db source, Db target) {
    AtomicInteger sent = new AtomicInteger();
    MemoryHost host =
        mirror(
                source,
                target,
                (request, real) -> {
                  sent.incrementAndGet();
                  return real.call();
                })
            .run();
    requests = sent.get();
    followed += LogTestBase.said(host).contains(LogTestBase.COMPARED) ? 0 : 1;
    assertThat(target.rows(SUM)).as("after %s", hits).containsExactly("0");
  }

  /** Whether the run has got as far as the fault. */
  private boolean disturb(Fault fault, Db source, Db target) {
    int number = random.nextInt(requests);
    boolean arrives =
        fault.name().startsWith("AFTER")
            || (!fault.name().startsWith("BEFORE") && random.nextBoolean());
    AtomicBoolean hit = new AtomicBoolean();
    if (fault == Fault.KILLED_PROCESS) {
      hit.set(Waiting.get(() -> killProcess(number)));
    } else {
      Predicate<String> when = moment(fault, number);
      Throwable failure =
          catchThrowable(
              () ->
                  mirror(
                          source,
                          target,
                          (request, real) -> {
                            if (!when.test(request) || hit.getAndSet(true)) {
                              return real.call();
                            }
                            if (fault.name().startsWith("KILLED")) {
                              (fault == Fault.KILLED_SOURCE ? crashSource : crashTarget).run();
                              return real.call();
                            }
                            if (arrives) {
                              real.call();
                            }
                            throw new SQLException("The connection has been cut.", "08006");
                          })
                      .run());
      if (failure != null) {
        assertThat(failure).isInstanceOf(LadleException.class);
        assertThat(hit).as(failure.toString()).isTrue();
      }
    }
    hits.merge(fault, hit.get() ? 1 : 0, Integer::sum);
    return hit.get();
  }

  /** The binary log takes no acknowledgement, so it gets more cuts anywhere. */
  private Predicate<String> moment(Fault fault, int number) {
    AtomicBoolean recorded = new AtomicBoolean();
    AtomicInteger sent = new AtomicInteger();
    if (fault.name().endsWith("COMMIT")) {
      return request ->
          recorded.getAndSet(recorded.get() || Cuts.recordsLoad(request))
              && request.equals("commit");
    }
    return fault.name().endsWith("ACKNOWLEDGEMENT") && kind.equals("PostgreSQL")
        ? request -> request.contains("slot_advance")
        : request -> sent.getAndIncrement() == number;
  }

  private boolean killProcess(int number) throws IOException, InterruptedException {
    Process child =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                LogSoakTest.class.getName(),
                sourceUrl,
                targetUrl,
                "" + number)
            .redirectErrorStream(true)
            .start();
    boolean hit = child.inputReader().lines().anyMatch("now"::equals);
    child.destroyForcibly().waitFor();
    return hit;
  }

  /** The process to kill. It goes on while the signal is on its way. */
  public static void main(String[] arguments) {
    AtomicInteger left = new AtomicInteger(Integer.parseInt(arguments[2]));
    mirror(
            Db.at("src", arguments[0]),
            Db.at("dwh", arguments[1]),
            (request, real) -> {
              if (left.getAndDecrement() == 0) {
                System.out.println("now");
              }
              return real.call();
            })
        .run();
  }

  private static MemoryHost mirror(Db source, Db target, Intercept.Request sender) {
    MemoryHost host = new MemoryHost(new MirrorStep(), SETTINGS);
    Stream.of(source, target)
        .forEach(
            db ->
                host.connections.add(
                    new Db(db.name(), () -> Intercept.requests(db.open(), sender))));
    return host;
  }

  private interface Turn {
    void take(Statement statement) throws SQLException;
  }

  /** Commits turn after turn, on a new connection after each failure. */
  private Future<?> repeat(Db database, Turn turn) {
    return Waiting.meanwhile(
        () -> {
          while (running) {
            try (Connection connection = database.open();
                Statement statement = connection.createStatement()) {
              connection.setAutoCommit(false);
              while (running) {
                turn.take(statement);
                connection.commit();
                Waiting.pause(30);
              }
            } catch (SQLException killed) {
              Waiting.pause(100);
            }
          }
          return null;
        });
  }

  /** Some transfers also change a key, or delete the row and insert another. */
  private void transfer(Statement statement) throws SQLException {
    Random own = ThreadLocalRandom.current();
    for (String table : List.of("a", "b")) {
      String row = " WHERE slot = " + own.nextInt(ROWS);
      int moved =
          statement.executeUpdate(
              "UPDATE "
                  + table
                  + " SET v = v "
                  + (table.equals("a") ? "+ 1" : "- 2")
                  + (own.nextInt(4) == 0 ? ", id = id + " + ROWS : "")
                  + row);
      if (moved != 1) {
        throw new SQLException("Another writer has replaced the row.");
      }
      if (own.nextInt(4) == 0) {
        statement.execute(
            "INSERT INTO %1$s SELECT id + %2$d, -1 - slot, v FROM %1$s%3$s"
                .formatted(table, ROWS, row));
        statement.execute("DELETE FROM " + table + row);
        statement.execute("UPDATE " + table + " SET slot = -1 - slot WHERE slot < 0");
      }
    }
    statement.execute("INSERT INTO h (v) VALUES (1)");
    commits.incrementAndGet();
  }

  private void read(Statement statement) throws SQLException {
    try (ResultSet sum = statement.executeQuery(SUM)) {
      if (sum.next() && !"0".equals(sum.getString(1))) {
        wrongSums.add(String.valueOf(sum.getString(1)));
      }
      reads.incrementAndGet();
    }
  }

  private static String url(TestServer server) {
    return "jdbc:postgresql://127.0.0.1:" + server.port() + "/postgres?user=postgres";
  }

  private static void crash(TestServer server) {
    server.kill();
    server.start();
  }
}
