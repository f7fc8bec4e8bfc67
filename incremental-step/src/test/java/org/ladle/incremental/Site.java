package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import org.ladle.database.TestPostgres;
import org.ladle.database.Waiting;
import org.ladle.database.Wire;
import org.ladle.database.Wire.Fate;

/** A source and a target that steps reach over wires, with a delta that waits to be loaded. */
final class Site implements AutoCloseable {
  /** A request on one of the wires. */
  record Request(boolean toSource, String text) {
    boolean isCommit() {
      return text.equals("COMMIT");
    }

    @Override
    public String toString() {
      return (toSource ? "source: " : "target: ") + text.substring(0, Math.min(200, text.length()));
    }
  }

  private static final String STATE =
      "SELECT count(*), md5(string_agg(t::text, '' ORDER BY id)) FROM t";

  final TestPostgres source;
  final TestPostgres target;
  private final Wire toSource;
  private final Wire toTarget;
  private String before;

  Site() {
    this(new TestPostgres("src"), new TestPostgres("dwh"));
  }

  Site(TestPostgres source, TestPostgres target) {
    this.source = source;
    this.target = target;
    toSource = new Wire(source.port());
    toTarget = new Wire(target.port());
  }

  Way.Run run(Way way, String... settings) {
    return way.run(
        source,
        List.of(source.via(toSource.port(), "postgres"), target.via(toTarget.port(), "postgres")),
        settings);
  }

  /** Makes new tables, loads them unless the way is a first load, and changes the source. */
  void prepare(Way way) {
    mend();
    for (TestPostgres database : List.of(source, target)) {
      database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public; " + LoaderTestBase.T);
    }
    source.execute(
        "INSERT INTO t SELECT g, 'old', timestamp '2024-05-01' + g * interval '1 s' FROM generate_series(1, 200) g");
    if (!way.isFirstLoad()) {
      run(way).succeed();
    }
    target.execute("CREATE TABLE kept AS TABLE t");
    if (!way.isFirstLoad()) {
      target.execute("CREATE TABLE kept_runs AS TABLE ladle_runs");
    }
    source.execute(
        """
        DELETE FROM t WHERE id <= 20;
        UPDATE t SET v = 'changed', ts = ts + interval '1 day' WHERE id > 140;
        INSERT INTO t SELECT g, 'new', '2024-05-03' FROM generate_series(201, 270) g
        """);
    before = target.value(STATE);
  }

  /** Puts the target back as {@link #prepare} has left it. */
  void rewind(Way way) {
    mend();
    target.execute(
        way.isFirstLoad()
            ? "DELETE FROM t; DROP TABLE IF EXISTS ladle_runs"
            : "DELETE FROM t; INSERT INTO t TABLE kept; DELETE FROM ladle_runs WHERE run_id NOT IN (SELECT run_id FROM kept_runs)");
  }

  void judge(Function<Request, Fate> judge) {
    toSource.judge(text -> judge.apply(new Request(true, text)));
    toTarget.judge(text -> judge.apply(new Request(false, text)));
  }

  /** Lets a fault strike at the first request that fits, and gives that request once it has. */
  AtomicReference<Request> once(Predicate<Request> fits, Function<Request, Fate> fault) {
    AtomicReference<Request> hit = new AtomicReference<>();
    judge(
        request ->
            fits.test(request) && hit.compareAndSet(null, request)
                ? fault.apply(request)
                : Fate.PASS);
    return hit;
  }

  /** Fits the request of this number, counted from 0 over both wires. */
  static Predicate<Request> number(int index) {
    AtomicInteger seen = new AtomicInteger();
    return request -> seen.getAndIncrement() == index;
  }

  /** Fits the commit of a load's rows, and not that of a transaction before or after it. */
  static Predicate<Request> loadsCommit() {
    AtomicBoolean wrote = new AtomicBoolean();
    return request -> {
      wrote.compareAndSet(false, request.text().equals(Wire.END_OF_ROWS));
      return request.isCommit() && wrote.getAndSet(false);
    };
  }

  void mend() {
    judge(request -> Fate.PASS);
  }

  /** Runs an undisturbed load, and gives its requests. */
  List<Request> rehearse(Way.Run run) {
    List<Request> requests = new CopyOnWriteArrayList<>();
    judge(
        request -> {
          requests.add(request);
          return Fate.PASS;
        });
    run.succeed();
    mend();
    return requests;
  }

  boolean isAsBefore() {
    return target.value(STATE).equals(before);
  }

  boolean isLoaded() {
    return isLoadedFrom(source);
  }

  boolean isLoadedFrom(TestPostgres other) {
    return target.value(STATE).equals(other.value(STATE));
  }

  /** Whether the target holds the source's first rows, in hundreds. */
  boolean hasWholeChunks() {
    List<String> rows = target.rows("TABLE t ORDER BY id");
    return rows.size() % 100 == 0
        && rows.equals(source.rows("TABLE t ORDER BY id LIMIT " + rows.size()));
  }

  /** Waits until no connection, session, lock, temporary table or file, or thread is left. */
  void assertNothingIsLeft() {
    try {
      Waiting.until("nothing is left", () -> leftovers().isEmpty());
    } catch (AssertionError timeout) {
      assertThat(leftovers()).isEmpty();
    }
  }

  /** After a fault, nothing is left, and an undisturbed run brings the target up to date. */
  void assertRecovers(Way way) {
    mend();
    assertNothingIsLeft();
    run(way).succeed();
    assertThat(isLoaded()).as("the next run catches up").isTrue();
  }

  private List<String> leftovers() {
    List<String> left = new ArrayList<>(source.leftovers());
    left.addAll(target.leftovers());
    if (!toSource.isIdle() || !toTarget.isIdle()) {
      left.add("a connection");
    }
    Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("Ladle"))
        .forEach(left::add);
    left.addAll(openSpools());
    return left;
  }

  /** A spool has no name in its folder, so only Linux shows it. */
  static List<String> openSpools() {
    File[] open = new File("/proc/self/fd").listFiles();
    List<String> spools = new ArrayList<>();
    for (File file : open == null ? new File[0] : open) {
      try {
        spools.add(Files.readSymbolicLink(file.toPath()).toString());
      } catch (IOException closedMeanwhile) {
        // Then it is not left.
      }
    }
    return spools.stream().filter(name -> name.contains(".spool")).toList();
  }

  /** Cuts all connections and takes no new ones. */
  void unplug() {
    toSource.close();
    toTarget.close();
  }

  @Override
  public void close() {
    unplug();
    source.close();
    target.close();
  }
}
