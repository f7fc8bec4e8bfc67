package org.ladle.assembly;

import java.util.List;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameter;
import org.junit.runners.Parameterized.Parameters;

/** Every sample that has twins, from the Hop zip. */
@RunWith(Parameterized.class)
public class HopSamplesIT {
  @Parameter public Sample sample;

  @Parameters(name = "{0}")
  public static List<Sample> samples() {
    return Sample.selected().stream().filter(Sample::hasTwins).toList();
  }

  @Test
  public void givesItsExpectedResult() throws Exception {
    try (SampleRun run = new SampleRun(sample, Hosts.hop())) {
      run.follow(sample.lines());
    }
  }
}
