package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import org.ladle.core.StoppedException;
import org.ladle.core.step.RunContext;
import org.ladle.database.DatabaseException;

/** The bounded number of further tries that one piece of work gets after passing faults. */
final class Retries {
  private static final int MOST = 3;
  private static final long POLL_MILLIS = 100;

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
    long millis = POLL_MILLIS * (long) Math.pow(10, used++);
    context.warn(TEXT.get("run.retry", used, MOST, fault.getMessage()));
    try {
      for (long waited = 0; waited < millis; waited += POLL_MILLIS) {
        context.throwIfStopped();
        Thread.sleep(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoppedException();
    }
  }
}
