package org.ladle.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.Test;

public class StopSignalTest {
  private static final long A_DAY = 86_400_000;

  @Test(timeout = 300_000)
  public void stopDuringAPauseEndsIt() {
    AtomicInteger asked = new AtomicInteger();
    StopSignal onSecondAsking = () -> asked.incrementAndGet() == 2;

    assertThatThrownBy(() -> onSecondAsking.pause(A_DAY)).isInstanceOf(StoppedException.class);
  }

  @Test(timeout = 300_000)
  public void interruptCountsAsAStopAndStaysSet() {
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> StopSignal.NEVER.pause(A_DAY)).isInstanceOf(StoppedException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
