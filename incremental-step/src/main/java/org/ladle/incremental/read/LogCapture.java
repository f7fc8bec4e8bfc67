package org.ladle.incremental.read;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.settings.LoadSettings.TEXT;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.StopSignal;
import org.ladle.core.StoppedException;
import org.ladle.core.spill.SpilledRows;
import org.ladle.core.step.RunContext;
import org.ladle.database.Databases;
import org.ladle.database.dialect.ChangeLog;
import org.ladle.database.dialect.Database;
import org.ladle.database.dialect.LoggedTable;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.TableName;
import org.ladle.database.session.DatabaseException;
import org.ladle.incremental.plan.Signature;
import org.ladle.incremental.plan.Source;
import org.ladle.incremental.plan.TablePlan;

/**
 * A step's hold on its source's log. Each transaction reads the log once for all its tables, on a
 * connection of its own, and the source is told of it after the commit.
 */
public final class LogCapture implements AutoCloseable {
  /** The keys of all tables go to disk once they take this much memory. */
  private static final long MEMORY = 8 << 20;

  /** How long a step that polls lets its positions stand while nothing changes. */
  private static final Duration REST = Duration.ofSeconds(10);

  /** How often such a step audits, and reports on the log. */
  private static final Duration AUDIT_INTERVAL = Duration.ofMinutes(5);

  private String name = "";
  private RunContext context;

  /** The step's loads that detect by log. */
  private List<TablePlan> plans = Collections.emptyList();

  /** Any load of a step that asks for the log. In a mirror, all may go by timestamp. */
  private Optional<TablePlan> asking = Optional.empty();

  private boolean holdsBack;
  private Instant confirmed = Instant.MIN;
  private Instant audited = Instant.MIN;

  // Those of the present transaction.
  private final Map<LoggedTable, LoggedKeys> tables = new LinkedHashMap<>();
  private @Nullable Database db;
  private @Nullable ChangeLog log;
  private @Nullable SpilledRows disk;
  private long memory;
  private boolean audits;
  private boolean moves;

  public LogCapture(RunContext context) {
    this.context = context;
  }

  /**
   * The statements that the source of some loads still needs, as comments for a target's script.
   */
  public static String script(
      List<TablePlan> plans, Function<TablePlan, String> naming, StopSignal stop) {
    List<String> statements = ask(plans, naming, stop, log -> log.definition(tables(plans)));
    if (statements.isEmpty()) {
      return "";
    }
    String text =
        TEXT.get("log.script", plans.get(0).source.get().connector.name())
            + "\n"
            + String.join(";\n", statements)
            + ";";
    return text.replaceAll("(?m)^", "-- ") + "\n";
  }

  /** What keeps their source from serving its log. */
  public static List<String> obstacles(List<TablePlan> plans, StopSignal stop) {
    return ask(plans, Signature::capture, stop, ChangeLog::obstacles);
  }

  private static List<String> ask(
      List<TablePlan> plans,
      Function<TablePlan, String> naming,
      StopSignal stop,
      Function<ChangeLog, List<String>> question) {
    if (tables(plans).isEmpty()) {
      return Collections.emptyList();
    }
    Source source = plans.get(0).source.get();
    try (Database asked = Databases.open(source.connector, stop)) {
      return question.apply(
          log(
              asked,
              new ChangeLog.Follower(
                  naming.apply(plans.get(0)), source.lockTimeoutSeconds, line -> {}, line -> {})));
    }
  }

  private static ChangeLog log(Database source, ChangeLog.Follower follower) {
    return source
        .dialect()
        .changeLog(source, follower)
        .orElseThrow(() -> new LadleException(TEXT.get("log.product", source.dialect().product())));
  }

  private static List<TableName> tables(List<TablePlan> plans) {
    return plans.stream()
        .filter(TablePlan::followsLog)
        .map(plan -> plan.incoming.table.get().name())
        .collect(toList());
  }

  /**
   * Takes all the step's loads as they are now. A transaction may have only some.
   *
   * @param asks whether the step's settings ask for the log
   */
  public void cover(
      List<TablePlan> all, boolean asks, Function<TablePlan, String> naming, RunContext present) {
    plans = all.stream().filter(TablePlan::detectsByLog).collect(toList());
    asking = all.stream().filter(any -> asks).findFirst();
    name = asking.map(naming).orElse("");
    context = present;
    holdsBack = false;
  }

  /**
   * They commit one after the other, so the source must keep its log until they are next covered.
   */
  public void holdBack() {
    holdsBack = true;
  }

  /** Sets capture up, or removes it. The target's transaction must not have begun. */
  public void begin() {
    if (!asking.isPresent()) {
      return;
    }
    boolean dry = asking.get().isDry(context);
    audits = audited.plus(AUDIT_INTERVAL).isBefore(context.now());
    if (removes()) {
      context.log(TEXT.get(connect().remove() ? "log.removed" : "log.none", name));
    } else if (plans.isEmpty()) {
      connect().prepare(Collections.emptyList(), dry);
    } else if (!tables(plans).isEmpty()) {
      ChangeLog opened = connect();
      List<String> obstacles = opened.obstacles();
      if (!obstacles.isEmpty()) {
        throw new LadleException(String.join("\n", obstacles));
      }
      opened.prepare(tables(plans), dry);
    }
  }

  private boolean removes() {
    return asking
        .filter(plan -> plan.source.get().removesCapture && !plan.isDry(context))
        .isPresent();
  }

  /**
   * Takes a table's stored position. What the step has created under an earlier name is removed
   * too.
   */
  public void locate(String position) {
    if (removes()) {
      ChangeLog.Follower.nameIn(position).ifPresent(Objects.requireNonNull(log)::supersede);
    }
  }

  private ChangeLog connect() {
    Source source = asking.get().source.get();
    disconnect();
    db = Databases.open(source.connector, context);
    log =
        log(
            db,
            new ChangeLog.Follower(name, source.lockTimeoutSeconds, context::log, context::warn));
    return log;
  }

  /** Adds a table to the next {@link #read}. */
  LoggedTable follow(
      TableName table, List<Column> key, Optional<String> keyless, Optional<String> from) {
    disk = disk == null ? new SpilledRows() : disk;
    LoggedKeys keys = new LoggedKeys(disk);
    LoggedTable logged =
        new LoggedTable(table, key, keyless, from, values -> hold(keys.add(values)));
    tables.put(logged, keys);
    return logged;
  }

  private void hold(int bytes) {
    memory += bytes;
    if (memory > MEMORY) {
      tables.values().forEach(LoggedKeys::spill);
      memory = 0;
    }
  }

  public void read(Snapshot snapshot) {
    if (!tables.isEmpty()) {
      Objects.requireNonNull(log)
          .read(snapshot.reader(plans.get(0).source.get()).db, new ArrayList<>(tables.keySet()));
      moves =
          confirmed.plus(REST).isBefore(context.now())
              || tables.values().stream().anyMatch(keys -> keys.size() > 0);
    }
  }

  LoggedKeys keys(LoggedTable table) {
    return Objects.requireNonNull(tables.get(table));
  }

  boolean audits() {
    return audits;
  }

  /** Whether the tables that have nothing else to record must store their positions. */
  public boolean moves() {
    return moves;
  }

  /**
   * The target has committed the positions. If the source is not told now, the next run does it.
   */
  public void confirm() {
    if (moves && !holdsBack && !plans.get(0).isDry(context)) {
      try {
        tell();
      } catch (DatabaseException e) {
        context.warn(TEXT.get("log.unconfirmed", e.getMessage()));
      } catch (StoppedException afterTheCommit) {
        // The run's work stands.
      }
    }

    audited = audits && !holdsBack ? context.now() : audited;
  }

  /** The connection has been idle during the load, and may have been ended for that. */
  private void tell() {
    List<LoggedTable> read = new ArrayList<>(tables.keySet());
    ChangeLog told = Objects.requireNonNull(log);
    try {
      told.confirm(read);
    } catch (DatabaseException lost) {
      told = connect();
      told.confirm(read);
    }
    confirmed = context.now();
    if (audits) {
      told.report();
    }
  }

  private void disconnect() {
    if (db != null) {
      db.close();
      db = null;
    }
  }

  /** Ends a transaction's part. */
  @Override
  public void close() {
    tables.clear();
    memory = 0;
    moves = false;
    disconnect();
    if (disk != null) {
      disk.close();
      disk = null;
    }
  }
}
