package org.ladle.hop;

import static org.ladle.hop.LadleMeta.MESSAGES;

import java.util.Objects;
import org.apache.hop.core.exception.HopException;
import org.apache.hop.core.exception.HopTransformException;
import org.apache.hop.pipeline.Pipeline;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.transform.BaseTransform;
import org.apache.hop.pipeline.transform.BaseTransformData;
import org.apache.hop.pipeline.transform.ITransformData;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.core.row.RowLayout;
import org.ladle.core.step.Execution;
import org.ladle.core.step.Steps;

/** One running copy of any Ladle step: it plans in {@link #init}, then runs in one call. */
final class LadleTransform extends BaseTransform<LadleMeta, ITransformData> {
  /** Hop wants an object for a transform's state. Ladle's is in the execution. */
  static final class Data extends BaseTransformData {}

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
    // Beam wraps each transform in such a pipeline, feeds it in bundles and never ends its input.
    if (getPipelineMeta().getPipelineType() == PipelineMeta.PipelineType.SingleThreaded) {
      logError(MESSAGES.get("engine.unsupported"));
      return false;
    }
    try {
      var surroundings =
          new HopSurroundings(
              getPipelineMeta(), getTransformMeta(), this, getMetadataProvider(), incoming());
      execution = Steps.plan(meta.step(), surroundings);
      return true;
    } catch (LadleException e) {
      logError(LadleException.describe(e));
      return false;
    }
  }

  private RowLayout incoming() {
    // Hop caches fields in a plain map, and initialises its transforms side by side.
    synchronized (getPipelineMeta()) {
      try {
        return HopRows.layout(getPipelineMeta().getPrevTransformFields(this, getTransformMeta()));
      } catch (HopTransformException unknownBeforeTheFirstRow) {
        return RowLayout.EMPTY;
      }
    }
  }

  @Override
  public boolean processRow() throws HopException {
    Outputs outputs = new Outputs(this);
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
