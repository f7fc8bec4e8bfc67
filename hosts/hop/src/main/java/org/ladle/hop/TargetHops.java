package org.ladle.hop;

import java.util.List;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.transform.ITransformIOMeta;
import org.apache.hop.pipeline.transform.TransformIOMeta;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.apache.hop.pipeline.transform.stream.IStream;
import org.apache.hop.pipeline.transform.stream.Stream;
import org.apache.hop.pipeline.transform.stream.StreamIcon;
import org.jspecify.annotations.Nullable;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;
import org.ladle.host.Targets;

/** The settings that name a transform, as hops on the canvas. */
record TargetHops(Settings settings, @Nullable PipelineMeta pipeline, TransformMeta self) {
  ITransformIOMeta streams() {
    var io = new TransformIOMeta(true, true, true, false, false, false);
    for (Setting<?> setting : Targets.declaredBy(settings.form())) {
      TransformMeta target =
          pipeline == null
              ? null
              : settings
                  .find(setting)
                  .map(Object::toString)
                  .map(pipeline::findTransform)
                  .orElse(null);
      io.addStream(
          new Stream(
              IStream.StreamType.TARGET,
              target,
              settings.form().label(setting),
              StreamIcon.TARGET,
              setting.name()));
    }
    return io;
  }

  /** The values, once the user has drawn a hop for this stream. */
  SettingValues drawn(IStream stream) {
    for (Setting<?> setting : Targets.declaredBy(settings.form())) {
      if (setting.name().equals(stream.getSubject()) && stream.getTransformMeta() != null) {
        return targets().drawn(setting, stream.getTransformMeta().getName());
      }
    }
    return settings.values();
  }

  Targets targets() {
    return new Targets(settings, pipeline == null ? List.of() : next(pipeline, self));
  }

  /** The transforms that enabled hops lead to, without the error hop. */
  static List<String> next(PipelineMeta pipeline, TransformMeta from) {
    return pipeline.findNextTransforms(from).stream()
        .filter(next -> !from.isSendingErrorRowsToTransform(next))
        .map(TransformMeta::getName)
        .toList();
  }
}
