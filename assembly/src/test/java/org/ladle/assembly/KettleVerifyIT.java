package org.ladle.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.After;
import org.junit.Test;
import org.ladle.assembly.Sample.Line;

/** Spoon's "Verify this transformation" on every sample, once its tables are set up. */
public class KettleVerifyIT {
  private final List<SampleRun> setUp = new ArrayList<>();

  @After
  public void dropDatabases() {
    setUp.forEach(SampleRun::close);
  }

  @Test
  public void everySampleVerifiesWithoutErrorOrWarning() throws Exception {
    Pdi pdi = Hosts.pdi();
    List<String> arguments = new ArrayList<>(List.of("verify"));
    List<String> verified = new ArrayList<>();
    for (Sample sample : Sample.selected()) {
      SampleRun run = new SampleRun(sample, pdi);
      setUp.add(run);
      run.follow(
          sample.lines().stream()
              .takeWhile(line -> !line.startsHost() && !line.verb().equals("carte"))
              .toList());
      List<String> first =
          sample.lines().stream().filter(Line::startsHost).findFirst().orElseThrow().words();
      for (Path file : Sample.files(".ktr")) {
        if (sample.equals(owner(file))) {
          arguments.addAll(Hosts.assignments(run.parameters(first.subList(1, first.size()))));
          arguments.add(pdi.sample(Sample.name(file)).toString());
          verified.add("Verified " + file.getFileName());
        }
      }
    }

    String log = Hosts.succeeded(Hosts.driveKettle(arguments));

    assertThat(log.lines().filter(line -> line.startsWith("Remark"))).isEmpty();
    assertThat(log.lines()).containsAll(verified);
  }

  /** The first sample that starts the file, else one in its folder: by its name, if any has it. */
  private static Sample owner(Path file) {
    List<Sample> all = Sample.all();
    String stem = file.toString().replaceFirst("\\.ktr$", "");
    return all.stream()
        .filter(sample -> sample.started().contains(file))
        .findFirst()
        .or(
            () ->
                all.stream()
                    .filter(s -> s.file().getParent().equals(file.getParent()))
                    .min(Comparator.comparing(s -> !s.file().toString().startsWith(stem))))
        .orElseThrow(() -> new AssertionError(file + " has no .expected file in its folder"));
  }
}
