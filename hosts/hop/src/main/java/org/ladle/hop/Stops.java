package org.ladle.hop;

import java.util.ArrayList;
import java.util.List;
import org.apache.hop.pipeline.Pipeline;
import org.apache.hop.pipeline.engine.IPipelineEngine;
import org.apache.hop.pipeline.transform.TransformMetaDataCombi;
import org.ladle.core.StopSignal;

/**
 * Watches a pipeline, those around it and its mappings. A safe stop flags only the first
 * transforms, and a stop flags them one by one, so the pipeline's own flag does not suffice.
 */
record Stops(IPipelineEngine<?> own) implements StopSignal {
  /** It reports a failure of its pipeline in a row, and goes on. */
  private static final String EXECUTOR = "PipelineExecutor";

  @Override
  public boolean isStopped() {
    return withParents().stream().anyMatch(Stops::wasInterrupted);
  }

  List<IPipelineEngine<?>> withParents() {
    List<IPipelineEngine<?>> pipelines = new ArrayList<>();
    for (IPipelineEngine<?> each = own; each != null; each = each.getParentPipeline()) {
      pipelines.add(each);
    }
    return pipelines;
  }

  private static boolean wasInterrupted(IPipelineEngine<?> engine) {
    return engine.isStopped()
        || (engine instanceof Pipeline pipeline
            && pipeline.getTransforms() != null
            && List.copyOf(pipeline.getTransforms()).stream()
                .anyMatch(copy -> wasInterrupted(pipeline, copy)));
  }

  private static boolean wasInterrupted(Pipeline pipeline, TransformMetaDataCombi copy) {
    IPipelineEngine<?> inner = pipeline.getActiveSubPipeline(copy.transformName);
    return copy.transform.isStopped()
        || copy.transform.isSafeStopped()
        || copy.transform.getErrors() > 0
        || (inner != null
            && !EXECUTOR.equals(copy.transformMeta.getTransformPluginId())
            && wasInterrupted(inner));
  }
}
