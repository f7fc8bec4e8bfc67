package org.ladle.hop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hop.core.variables.Variables;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.junit.Test;

public class ReleasedPipelineTest {
  @Test
  public void hopSavesEverySettingOfAReleasedFileAsItWas() throws Exception {
    Path file =
        Path.of(System.getProperty("basedir"), "../../checks/src/test/released/0.1.0.hpl")
            .normalize();

    var opened = new PipelineMeta(file.toString(), new Bench().metadata, new Variables());

    assertThat(opened.getTransforms()).isNotEmpty();
    for (TransformMeta transform : opened.getTransforms()) {
      String saved = Files.readString(file).split(transform.getName() + "<", 2)[1];
      assertThat(transform.getTransform().getXml().lines())
          .containsExactlyInAnyOrderElementsOf(
              saved.split("</copies>\\R| *<GUI>", 3)[1].lines().toList());
    }
  }
}
