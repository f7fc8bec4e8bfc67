package org.ladle.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** What a scenario works with. */
record Bench(Options options, Server server, Pan pan) {
  /** Makes the data of one size, and Ladle's way to work on it in Pan with this heap. */
  @FunctionalInterface
  interface Sized {
    Contender ladle(String name, long rows, String heap) throws Exception;
  }

  /** The number of rows that stands for a full-size count, in whole thousands. */
  long rows(long fullSize) {
    return Math.max(1, Math.round(fullSize * options.size() / 1000)) * 1000;
  }

  String heap() {
    return options.heap();
  }

  /** Runs the contenders in turn, round after round, so that a slow spell hits them all. */
  List<Measurement> measure(Contender... contenders) throws Exception {
    List<Measurement> results = new ArrayList<>();
    for (Contender contender : contenders) {
      results.add(new Measurement(contender.name(), contender.rows(), new ArrayList<>()));
    }
    for (int round = 1; round <= options.runs(); round++) {
      for (int i = 0; i < contenders.length; i++) {
        Contender contender = contenders[i];
        contender.prepare().run();
        if (round == 1 && contender.check() != Contender.Task.NONE) {
          requireUndone(contender);
        }
        server.checkpoint();
        double cost = contender.work().run();
        contender.check().run();
        results.get(i).costs().add(cost);
        System.out.printf("  run %d, %s: %s%n", round, contender.name(), Report.figure(cost));
      }
    }
    return results;
  }

  /** A check that passes before the work would prove nothing after it. */
  private static void requireUndone(Contender contender) throws Exception {
    try {
      contender.check().run();
    } catch (Failure expected) {
      return;
    }
    throw new Failure("The check of " + contender.name() + " passes before its work is done.");
  }

  /** Ladle alone at one and ten times a size, in a small heap. */
  Comparison growth(String title, long fullSize, Sized sized) throws Exception {
    long rows = rows(fullSize);
    List<Measurement> results =
        measure(
            sized.ladle("Ladle", rows, "256m"),
            sized.ladle("Ladle, ten times the rows", rows * 10, "256m"));
    double growth = results.get(0).rate() / results.get(1).rate();
    return Comparison.ofSpeed(
        title + ", -Xmx256m",
        results,
        new Ratio("Time per row, ten times the rows / once", growth, "", true).atMost(1.5));
  }
}
