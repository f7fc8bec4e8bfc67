package org.ladle.core;

/** Tells long work to end early. Any thread may ask. */
@FunctionalInterface
public interface StopSignal {
  StopSignal NEVER = () -> false;

  /** Whether any step of the transformation is stopped, safe-stopped or in error. */
  boolean isStopped();

  default void throwIfStopped() {
    if (isStopped()) {
      throw new StoppedException();
    }
  }

  /** Waits, unless a stop or an interrupt comes first: that throws {@link StoppedException}. */
  default void pause(long millis) {
    long nap = 100;
    try {
      for (long left = millis; left > 0; left -= nap) {
        throwIfStopped();
        Thread.sleep(Math.min(left, nap));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoppedException();
    }
  }
}
