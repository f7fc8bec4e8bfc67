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
}
