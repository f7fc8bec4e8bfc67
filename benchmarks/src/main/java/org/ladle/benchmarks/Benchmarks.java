package org.ladle.benchmarks;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** The command: runs the chosen scenarios, and prints and draws their results. */
public final class Benchmarks {
  private static final List<Scenario> SCENARIOS =
      List.of(
          new Scenario("delta", DeltaScenarios::delta),
          new Scenario("first-load", LoadScenarios::firstLoad),
          new Scenario("stream", DeltaScenarios::stream),
          new Scenario("latency", DeltaScenarios::latency),
          new Scenario("hop", DeltaScenarios::hop),
          new Scenario("routes", RouteScenarios::all),
          new Scenario("targets", TargetScenarios::delta),
          new Scenario("idle", LoadScenarios::idle),
          new Scenario("differences", DifferenceScenarios::differences),
          new Scenario("audit-idle", AuditScenarios::idle),
          new Scenario("audit-pass", AuditScenarios::pass),
          new Scenario("audit-pass-mariadb", AuditScenarios::passFromMariaDb),
          new Scenario("mirror-idle", MirrorScenarios::idle),
          new Scenario("mirror-first", MirrorScenarios::first),
          new Scenario("log-few", LogScenarios::few),
          new Scenario("log-transaction", LogScenarios::transaction),
          new Scenario("log-pgbench", PgbenchScenarios::lag),
          new Scenario("log-pgbench-backlog", PgbenchScenarios::backlog),
          new Scenario("log-backlog", LogScenarios::backlog),
          new Scenario("filter-sorted", FilterScenarios::sorted),
          new Scenario("filter-unsorted", FilterScenarios::unsorted),
          new Scenario("filter-table", FilterScenarios::behindTableInput),
          new Scenario("views", ViewScenarios::shares),
          new Scenario("views-aggregate", ViewScenarios::aggregate),
          new Scenario("views-heap", ViewScenarios::heap),
          new Scenario("views-algorithms", ViewScenarios::algorithms),
          new Scenario("views-triggers", ViewScenarios::triggers),
          new Scenario("growth-delta", DeltaScenarios::growth),
          new Scenario("growth-first-load", LoadScenarios::growth),
          new Scenario("growth-null-key", PlanScenarios::nullKey),
          new Scenario("growth-no-index", PlanScenarios::noIndex),
          new Scenario("growth-stale-statistics", PlanScenarios::staleStatistics),
          new Scenario("growth-filter", FilterScenarios::growth));

  private Benchmarks() {}

  public static void main(String[] arguments) throws Exception {
    Locale.setDefault(Locale.US);
    Path target =
        Path.of(Benchmarks.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .resolve("..")
            .normalize();
    String version = Benchmarks.class.getPackage().getImplementationVersion();
    Path built = target.resolve("../../assembly/target").normalize();
    // Embedded Hop finds its zip by these.
    System.setProperty("ladle.target", built.toString());
    System.setProperty("ladle.version", version);
    Path zip = built.resolve("ladle-kettle-" + version + ".zip");
    try {
      System.exit(run(Options.parse(List.of(arguments), SCENARIOS, target), zip) ? 0 : 1);
    } catch (Failure e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  /** Whether all scenarios gave right results. One that fails does not stop the others. */
  private static boolean run(Options options, Path zip) throws Exception {
    boolean right = true;
    try (Pan pan = new Pan(zip);
        Server server = new Server()) {
      Report report = new Report(options, server.version());
      System.out.println(report.heading());
      for (Scenario scenario : options.scenarios()) {
        System.out.println("Running " + scenario.name());
        try {
          Comparison result = scenario.body().run(new Bench(options, server, pan));
          System.out.println(report.add(result));
        } catch (Failure | SQLException e) {
          System.err.println("FAILED " + scenario.name() + ": " + e.getMessage());
          right = false;
        }
        server.dropDatabases();
      }
      System.out.println("Tables and chart: " + options.out());
    }
    return right;
  }
}
