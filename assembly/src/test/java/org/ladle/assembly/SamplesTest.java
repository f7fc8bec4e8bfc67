package org.ladle.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.Test;

/** What every sample must have, so that none goes untested or unexplained. */
public class SamplesTest {
  private final List<Path> files = Sample.files(".ktr", ".kjb", ".hpl");

  @Test
  public void everyFileHasANoteOnItsCanvas() {
    assertThat(files).isNotEmpty().allMatch(file -> Sample.read(file).contains("<notepad>"));
  }

  @Test
  public void everyConnectionComesFromParametersThatPointAtLoopback() {
    for (Path file : files) {
      String xml = Sample.read(file);
      assertThat(xml).as("%s", file).doesNotContainPattern("<(server|port|password)>[^$<]");
      if (xml.contains("<name>DB_HOST</name>")) {
        assertThat(xml)
            .as("%s", file)
            .containsPattern("DB_HOST</name>\\s*<default_value>127.0.0.1<");
      }
    }
  }

  @Test
  public void everyExpectedResultRunsSomethingAndChecksIt() {
    for (Sample sample : Sample.all()) {
      assertThat(sample.started()).as("%s", sample).isNotEmpty().allMatch(files::contains);
      assertThat(sample.lines()).as("%s", sample).anyMatch(l -> l.verb().matches("query|log"));
    }
  }

  @Test
  public void everyKettleFileIsRunByAnExpectedResultOrByAnotherFile() {
    List<Path> started = Sample.all().stream().flatMap(s -> s.started().stream()).toList();
    List<String> texts = Sample.files(".ktr", ".kjb").stream().map(Sample::read).toList();

    assertThat(Sample.files(".ktr", ".kjb"))
        .allMatch(
            file ->
                started.contains(file)
                    || texts.stream().anyMatch(t -> t.contains("/" + file.getFileName() + "<")));
  }

  @Test
  public void everyTwinIsRunInHop() {
    List<Path> run =
        Sample.all().stream()
            .filter(Sample::hasTwins)
            .flatMap(sample -> sample.started().stream())
            .map(Sample::twin)
            .toList();

    assertThat(run).containsAll(Sample.files(".hpl"));
  }
}
