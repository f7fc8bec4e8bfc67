package org.ladle.assembly;

import java.util.List;
import org.junit.BeforeClass;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameter;
import org.junit.runners.Parameterized.Parameters;

/** Every sample, from the Kettle zip, in Pan, Kitchen or Carte. */
@RunWith(Parameterized.class)
public class KettleSamplesIT {
  @Parameter public Sample sample;

  @Parameters(name = "{0}")
  public static List<Sample> samples() {
    return Sample.selected();
  }

  @BeforeClass
  public static void sayWhatIsSkipped() {
    if (Pdi.installation().isEmpty()) {
      System.out.println(
          "PDI_HOME is not set: skipped the samples and host tests in Pan, Kitchen and Carte.");
    }
  }

  @Test
  public void givesItsExpectedResult() throws Exception {
    try (SampleRun run = new SampleRun(sample, Hosts.pdi())) {
      run.follow(sample.lines());
    }
  }
}
