package org.ladle.database;

import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.ladle.core.StopSignal;

/** Ends whatever a session is waiting for, once the transformation is stopped. */
final class Watchdog {
  private static final long POLL_MILLIS = 200;
  private static final int POLLS_BEFORE_ABORT = 15;
  private static final int POLLS_BEFORE_ABORTING_A_COMMIT = 50;

  private final CountDownLatch released = new CountDownLatch(1);
  private volatile boolean committing;

  static void inBackground(String name, Runnable work) {
    Thread thread = new Thread(work, "Ladle " + name);
    thread.setDaemon(true);
    thread.start();
  }

  void watch(Session session, StopSignal stop) {
    inBackground("stop watch", () -> run(session, stop));
  }

  /** A commit gets time to finish: cutting it short hides whether it took place. */
  void committing(boolean now) {
    committing = now;
  }

  void release() {
    released.countDown();
  }

  private void run(Session session, StopSignal stop) {
    try {
      int polls = 0;
      while (!released.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        if (!stop.isStopped()) {
          continue;
        }
        if (++polls > (committing ? POLLS_BEFORE_ABORTING_A_COMMIT : POLLS_BEFORE_ABORT)) {
          session.connection().abort(Runnable::run);
          return;
        }
        if (!committing) {
          // A cancel is a connection of its own, which a silent network would hold up.
          inBackground("cancel", session::cancel);
        }
      }
    } catch (SQLException alreadyClosed) {
      release();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
