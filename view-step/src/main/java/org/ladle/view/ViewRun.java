package org.ladle.view;

import static org.ladle.view.ViewSettings.OPERATION;
import static org.ladle.view.ViewSettings.POLL_SECONDS;
import static org.ladle.view.ViewSettings.TEXT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.Settings;
import org.ladle.core.step.Execution;
import org.ladle.core.step.Outlet;
import org.ladle.core.step.RunContext;
import org.ladle.view.postgres.Comparison;
import org.ladle.view.postgres.Keeper;
import org.ladle.view.postgres.Plan;
import org.ladle.view.postgres.Tally;

/** Runs the chosen operation, and turns what comes of it into rows and log lines. */
final class ViewRun implements Execution {
  private static final long NAP_MILLIS = 100;

  private static final RowLayout COMMITS =
      RowLayout.of(
          Field.of("strategy", FieldType.STRING),
          Field.of("rows_added", FieldType.INTEGER),
          Field.of("rows_removed", FieldType.INTEGER),
          Field.of("queries_sent", FieldType.INTEGER),
          Field.of("rows_compensated", FieldType.INTEGER),
          Field.of("lag_seconds", FieldType.NUMBER));
  private static final RowLayout STATEMENTS =
      RowLayout.of(
          Field.of("connection", FieldType.STRING), Field.of("statement", FieldType.STRING));
  private static final RowLayout COMPARISONS =
      RowLayout.of(
          Field.of("view_name", FieldType.STRING),
          Field.of("rows_stored", FieldType.INTEGER),
          Field.of("rows_missing", FieldType.INTEGER),
          Field.of("rows_extra", FieldType.INTEGER));

  private final Plan plan;
  private final Operation operation;
  private final Optional<Integer> pollSeconds;

  ViewRun(Plan plan, Settings settings) {
    this.plan = plan;
    this.operation = settings.get(OPERATION);
    this.pollSeconds = settings.find(POLL_SECONDS);
  }

  static RowLayout layout(Operation operation) {
    if (operation == Operation.PRINT_DDL) {
      return STATEMENTS;
    }
    return operation == Operation.VERIFY ? COMPARISONS : COMMITS;
  }

  @Override
  public void run(RunContext context) {
    Outlet output = context.output(layout(operation));
    try (Keeper keeper = new Keeper(plan, context, context::log)) {
      if (context.isPreview() && operation.changesAnything()) {
        context.log(TEXT.get("preview", Setting.stored(operation)));
        report(keeper, operation).forEach(context::log);
      } else if (operation.loads()) {
        load(keeper, context, output);
      } else if (operation == Operation.PRINT_DDL) {
        List<Object[]> statements = statements(keeper);
        script(statements).forEach(context::log);
        statements.forEach(output::emit);
      } else if (operation == Operation.VERIFY) {
        verify(keeper, context, output);
      } else {
        keeper.uninstall();
        context.log(TEXT.get("uninstalled"));
      }
    }
  }

  /** What an operation would find to do. It changes nothing. */
  static List<String> report(Keeper keeper, Operation operation) {
    if (operation == Operation.UNINSTALL) {
      return Collections.singletonList(TEXT.get("preview.uninstall"));
    }
    return operation.needsInstalledGroup() ? keeper.backlog() : script(statements(keeper));
  }

  /** Rows of a connection and a statement. */
  private static List<Object[]> statements(Keeper keeper) {
    List<Object[]> rows = new ArrayList<>();
    keeper.printDdl((connection, sql) -> rows.add(new Object[] {connection, sql}));
    return rows;
  }

  /** The statements under a comment for each connection. */
  private static List<String> script(List<Object[]> statements) {
    List<String> lines = new ArrayList<>();
    Object connection = "";
    for (Object[] statement : statements) {
      if (!statement[0].equals(connection)) {
        connection = statement[0];
        lines.add("-- " + connection.toString().replaceAll("\\R", " "));
      }
      lines.add(statement[1] + ";");
    }
    if (lines.isEmpty()) {
      lines.add(TEXT.get("ddl.none"));
    }
    return lines;
  }

  private void load(Keeper keeper, RunContext context, Outlet output) {
    Totals totals = new Totals(context, output);
    if (operation == Operation.INSTALL) {
      keeper.install(totals);
    } else if (operation == Operation.REBUILD) {
      keeper.rebuild(totals);
    } else {
      keeper.maintain(totals);
    }
    context.log(totals.toString());
    while (pollSeconds.isPresent()) {
      pause(context, Math.max(TimeUnit.SECONDS.toMillis(pollSeconds.get()), totals.leastPause()));
      totals = new Totals(context, output);
      keeper.maintain(totals);
    }
  }

  private static void pause(RunContext context, long millis) {
    try {
      for (long left = millis; left > 0; left -= NAP_MILLIS) {
        context.throwIfStopped();
        Thread.sleep(Math.min(left, NAP_MILLIS));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoppedException();
    }
  }

  private static void verify(Keeper keeper, RunContext context, Outlet output) {
    List<String> wrong = new ArrayList<>();
    for (Comparison view : keeper.verify()) {
      output.emit(new Object[] {view.view(), view.rows(), view.missing(), view.extra()});
      if (view.missing() + view.extra() > 0) {
        wrong.add(TEXT.get("verify.wrong", view.view(), view.missing(), view.extra()));
      } else {
        context.log(TEXT.get("verify.right", view.view(), view.rows()));
      }
    }
    if (!wrong.isEmpty()) {
      throw new LadleException(String.join("\n", wrong));
    }
  }

  /** Emits a row for each commit of a round, and adds them up. */
  private static final class Totals implements Consumer<Tally> {
    private final RunContext context;
    private final Outlet output;
    private long commits;
    private long added;
    private long removed;
    private long queries;

    Totals(RunContext context, Outlet output) {
      this.context = context;
      this.output = output;
    }

    @Override
    public void accept(Tally commit) {
      commits++;
      added += commit.added();
      removed += commit.removed();
      queries += commit.queries();
      context.count(RunContext.Counter.INPUT, commit.rowsRead());
      context.count(RunContext.Counter.OUTPUT, commit.added());
      output.emit(
          new Object[] {
            commit.isRebuild() ? "rebuild" : "incremental",
            commit.added(),
            commit.removed(),
            commit.queries(),
            commit.compensated(),
            commit.lagSeconds()
          });
    }

    /** Idle sources are not asked without a break. */
    long leastPause() {
      return commits == 0 ? NAP_MILLIS : 0;
    }

    @Override
    public String toString() {
      return TEXT.get("summary", commits, added, removed, queries);
    }
  }
}
