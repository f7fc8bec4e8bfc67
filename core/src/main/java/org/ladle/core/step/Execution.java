package org.ladle.core.step;

/** A checked plan. It holds no open resource, so a host may drop it without running it. */
@FunctionalInterface
public interface Execution {
  /** Does all the step's work on the calling thread, and releases what it took. */
  void run(RunContext context);
}
