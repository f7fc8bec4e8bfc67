package org.ladle.benchmarks;

/**
 * One way to do a scenario's work.
 *
 * @param prepare restores the state before the work; it is not timed
 * @param check throws a {@link Failure} unless the work's result is there
 */
record Contender(String name, long rows, Task prepare, Work work, Task check) {
  @FunctionalInterface
  interface Task {
    Task NONE = () -> {};

    void run() throws Exception;
  }

  @FunctionalInterface
  interface Work {
    /** Does the work, and gives what it cost: seconds, unless the comparison counts bytes. */
    double run() throws Exception;
  }
}
