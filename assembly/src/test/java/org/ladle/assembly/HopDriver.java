package org.ladle.assembly;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.hop.core.HopEnvironment;
import org.apache.hop.core.ICheckResult;
import org.apache.hop.core.exception.HopException;
import org.apache.hop.core.variables.IVariables;
import org.apache.hop.core.variables.Variables;
import org.apache.hop.metadata.api.IHopMetadataProvider;
import org.apache.hop.metadata.util.HopMetadataUtil;
import org.apache.hop.pipeline.DatabaseImpact;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.engines.local.LocalPipelineEngine;

/**
 * Does what only Hop's editor offers. Arguments: {@code preview}, {@code review} or {@code stop},
 * any NAME=VALUE, and the file. With {@code stop}, the run is stopped once that file is deleted.
 */
final class HopDriver {
  private HopDriver() {}

  @SuppressWarnings("deprecation")
  public static void main(String[] arguments) throws Exception {
    HopEnvironment.init();
    var variables = Variables.getADefaultVariableSpace();
    var metadata = HopMetadataUtil.getStandardHopMetadataProvider(variables);
    var meta = new PipelineMeta(arguments[arguments.length - 1], metadata, variables);
    var pipeline = new LocalPipelineEngine(meta, variables, null);
    pipeline.setMetadataProvider(metadata);
    pipeline.copyParametersFromDefinitions(meta);
    for (String pair : List.of(arguments).subList(1, arguments.length - 1)) {
      pipeline.setParameterValue(pair.split("=", 2)[0], pair.split("=", 2)[1]);
    }
    if (arguments[0].equals("review")) {
      pipeline.activateParameters(pipeline);
      review(meta, pipeline, metadata);
      System.exit(0);
    }
    if (arguments[0].equals("stop")) {
      File file = new File(meta.getFilename());
      Executors.newSingleThreadScheduledExecutor()
          .scheduleWithFixedDelay(
              () -> {
                if (!file.exists()) {
                  pipeline.stopAll();
                }
              },
              0,
              50,
              TimeUnit.MILLISECONDS);
    }
    pipeline.setPreview(arguments[0].equals("preview"));
    try {
      pipeline.execute();
    } catch (HopException refused) {
      System.exit(1);
    }
    pipeline.waitUntilFinished();
    System.exit(pipeline.getErrors());
  }

  private static void review(PipelineMeta meta, IVariables variables, IHopMetadataProvider metadata)
      throws HopException {
    List<ICheckResult> remarks = new ArrayList<>();
    meta.checkTransforms(remarks, false, null, variables, metadata);
    remarks.stream()
        .filter(remark -> remark.getType() == ICheckResult.TYPE_RESULT_ERROR)
        .forEach(remark -> System.out.println("Remark: " + remark.getText()));
    meta.getSqlStatements(variables)
        .forEach(sql -> System.out.println("SQL on " + sql.getDatabase() + ": " + sql.getSql()));
    List<DatabaseImpact> impact = new ArrayList<>();
    meta.analyseImpact(variables, impact, null);
    impact.forEach(
        line -> System.out.println("Impact: " + line.getTypeDesc() + " " + line.getTable()));
  }
}
