package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import org.ladle.core.step.RunContext;
import org.ladle.database.DatabaseException;

/** The bounded number of further tries that one piece of work gets after passing faults. */
final class Retries {
  private static final int MOST = 3;
  private static final long FIRST_PAUSE_MILLIS = 100;

  private final RunContext context;
  private int used;

  Retries(RunContext context) {
    this.context = context;
  }

  /** Waits before another try, a tenth of a second, then one, then ten; or throws the fault. */
  void pauseOrThrow(DatabaseException fault) {
    if (!fault.isPassing() || used == MOST) {
      throw fault;
    }
    long millis = FIRST_PAUSE_MILLIS * (long) Math.pow(10, used++);
    context.warn(TEXT.get("run.retry", used, MOST, fault.getMessage()));
    context.pause(millis);
  }
}
