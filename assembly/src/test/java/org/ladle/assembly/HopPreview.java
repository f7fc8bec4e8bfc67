package org.ladle.assembly;

import java.util.List;
import org.apache.hop.core.HopEnvironment;
import org.apache.hop.core.variables.Variables;
import org.apache.hop.metadata.util.HopMetadataUtil;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.engines.local.LocalPipelineEngine;

/** Runs a pipeline as Hop's editor previews it. Arguments: the file, then NAME=VALUE. */
final class HopPreview {
  private HopPreview() {}

  @SuppressWarnings("deprecation")
  public static void main(String[] arguments) throws Exception {
    HopEnvironment.init();
    var variables = Variables.getADefaultVariableSpace();
    var metadata = HopMetadataUtil.getStandardHopMetadataProvider(variables);
    var meta = new PipelineMeta(arguments[0], metadata, variables);
    var pipeline = new LocalPipelineEngine(meta, variables, null);
    pipeline.setMetadataProvider(metadata);
    pipeline.copyParametersFromDefinitions(meta);
    for (String pair : List.of(arguments).subList(1, arguments.length)) {
      pipeline.setParameterValue(pair.split("=", 2)[0], pair.split("=", 2)[1]);
    }
    pipeline.setPreview(true);
    pipeline.execute();
    pipeline.waitUntilFinished();
    System.exit(pipeline.getErrors());
  }
}
