package org.ladle.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.ladle.core.StopSignal;
import org.postgresql.core.BaseConnection;

/** Ends whatever a connection is waiting for, once the transformation is stopped. */
final class Watchdog {
  private static final long POLL_MILLIS = 200;
  private static final int CANCELS_BEFORE_ABORT = 15;

  private final CountDownLatch released = new CountDownLatch(1);
  private volatile boolean committing;

  void watch(Connection connection, StopSignal stop) {
    Thread thread = new Thread(() -> run(connection, stop), "Ladle stop watch");
    thread.setDaemon(true);
    thread.start();
  }

  /** A commit is left to finish: cutting it short would hide whether it took place. */
  void committing(boolean now) {
    committing = now;
  }

  void release() {
    released.countDown();
  }

  private void run(Connection connection, StopSignal stop) {
    try {
      int cancels = 0;
      while (!released.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        if (committing || !stop.isStopped()) {
          continue;
        }
        if (++cancels > CANCELS_BEFORE_ABORT) {
          connection.abort(Runnable::run);
          return;
        }
        // PGConnection has this method only in newer drivers.
        connection.unwrap(BaseConnection.class).cancelQuery();
      }
    } catch (SQLException alreadyClosed) {
      release();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
