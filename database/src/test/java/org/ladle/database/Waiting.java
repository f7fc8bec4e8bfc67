package org.ladle.database;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waits and blocking calls for tests, without checked exceptions. */
public final class Waiting {
  /** Far more than anything needs, so that a busy machine fails no test. */
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  /** Work that gives nothing. */
  public interface Work {
    void run() throws Exception;
  }

  private Waiting() {}

  public static void until(String what, BooleanSupplier condition) {
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - end > 0) {
        throw new AssertionError("Waited in vain until " + what);
      }
      pause(10);
    }
  }

  public static void pause(long millis) {
    run(() -> Thread.sleep(millis));
  }

  /** Starts a call on a thread of its own. */
  public static <T> Future<T> meanwhile(Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  public static <T> T result(Future<T> future) {
    return get(() -> future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS));
  }

  public static <T> T get(Callable<T> call) {
    try {
      return call.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public static void run(Work work) {
    get(
        () -> {
          work.run();
          return true;
        });
  }
}
