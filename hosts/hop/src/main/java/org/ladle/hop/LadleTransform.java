package org.ladle.hop;

import java.util.List;
import java.util.Objects;
import org.apache.hop.core.exception.HopException;
import org.apache.hop.pipeline.Pipeline;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.transform.BaseTransform;
import org.apache.hop.pipeline.transform.BaseTransformData;
import org.apache.hop.pipeline.transform.ITransformData;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.core.step.Execution;
import org.ladle.core.step.Steps;

/** One running copy of any Ladle step: it plans in {@link #init}, then runs in one call. */
final class LadleTransform extends BaseTransform<LadleMeta, ITransformData> {
  /** Hop wants an object for a transform's state. Ladle's is in the execution. */
  static final class Data extends BaseTransformData {}

  private @Nullable HopSurroundings surroundings;
  private @Nullable Execution execution;

  LadleTransform(
      TransformMeta transform,
      LadleMeta meta,
      ITransformData data,
      int copy,
      PipelineMeta pipelineMeta,
      Pipeline pipeline) {
    super(transform, meta, data, copy, pipelineMeta, pipeline);
  }

  @Override
  public boolean init() {
    if (!super.init()) {
      return false;
    }
    List<String> faults = Engines.faults(getPipelineMeta());
    if (!faults.isEmpty()) {
      faults.forEach(this::logError);
      return false;
    }
    try {
      surroundings = HopSurroundings.running(this);
      execution = Steps.plan(meta.step(), surroundings);
      return true;
    } catch (LadleException e) {
      logError(LadleException.describe(e));
      return false;
    }
  }

  @Override
  public boolean processRow() throws HopException {
    Outputs outputs = new Outputs(this, Objects.requireNonNull(surroundings).settings());
    boolean cutShort = false;
    try {
      Objects.requireNonNull(execution).run(new HopRunContext(this, outputs));
    } catch (StoppedException e) {
      logMinimal(LadleException.describe(e));
      cutShort = true;
    } catch (LadleException e) {
      logError(LadleException.describe(e));
      setErrors(1);
      stopAll();
    }
    // After a safe stop the transforms before this one go on, and would wait on a full hop.
    boolean more = true;
    while (more && !isStopped()) {
      more = getRow() != null;
    }
    if (cutShort && getPipeline() instanceof Pipeline pipeline) {
      // Hop shows a safe stop as a normal end, but this transform has not done its work.
      pipeline.setStopped(true);
    }
    outputs.finish();
    return false;
  }
}
