package org.ladle.hop;

import static org.ladle.hop.LadleMeta.MESSAGES;

import java.util.List;
import java.util.Optional;
import org.apache.hop.core.variables.IVariables;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.config.IPipelineEngineRunConfiguration;
import org.apache.hop.pipeline.config.PipelineRunConfiguration;
import org.apache.hop.pipeline.engine.IPipelineEngine;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;

/** The ways of running a pipeline that never end a transform's input. */
final class Engines {
  private Engines() {}

  /** On its workers, Beam wraps each transform in a single-threaded pipeline. */
  static List<String> faults(PipelineMeta pipeline) {
    return pipeline.getPipelineType() == PipelineMeta.PipelineType.SingleThreaded
        ? List.of(MESSAGES.get("engine.unsupported"))
        : List.of();
  }

  /** While it builds its job, a Beam engine asks for fields with itself as the variables. */
  static void refuseBeam(@Nullable IVariables asker) {
    if (asker instanceof IPipelineEngine<?> engine && id(engine).startsWith("Beam")) {
      throw new LadleException(MESSAGES.get("engine.unsupported"));
    }
  }

  /** Hop loads an engine by this id, and leaves the engine's own unset. */
  private static String id(IPipelineEngine<?> engine) {
    return Optional.ofNullable(engine.getPipelineRunConfiguration())
        .map(PipelineRunConfiguration::getEngineRunConfiguration)
        .map(IPipelineEngineRunConfiguration::getEnginePluginId)
        .orElse("");
  }
}
