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

  void pauseOrThrow(DatabaseException fault) {
    if (!pause(fault)) {
      throw fault;
    }
  }

  /** Whether to try again. If so it has waited: half a second, then two, then eight. */
  boolean pause(DatabaseException fault) {
    if (!fault.isPassing() || used == MOST) {
      return false;
    }
    long millis = 500L << (2 * used++);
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
    return true;
  }
}
