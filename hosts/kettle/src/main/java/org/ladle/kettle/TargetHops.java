package org.ladle.kettle;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;
import org.ladle.host.Targets;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepIOMeta;
import org.pentaho.di.trans.step.StepIOMetaInterface;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.errorhandling.Stream;
import org.pentaho.di.trans.step.errorhandling.StreamIcon;
import org.pentaho.di.trans.step.errorhandling.StreamInterface;

/** The settings that name a step, as hops on Spoon's canvas. */
final class TargetHops {
  private final Form form;
  private final SettingValues values;
  private final @Nullable TransMeta transMeta;
  private final StepMeta self;

  TargetHops(Form form, SettingValues values, @Nullable TransMeta transMeta, StepMeta self) {
    this.form = form;
    this.values = values;
    this.transMeta = transMeta;
    this.self = self;
  }

  StepIOMetaInterface streams() {
    StepIOMeta io = new StepIOMeta(true, true, true, false, false, false);
    for (Setting<?> setting : Targets.declaredBy(form)) {
      StepMeta target =
          transMeta == null
              ? null
              : settings()
                  .find(setting)
                  .map(Object::toString)
                  .map(transMeta::findStep)
                  .orElse(null);
      io.addStream(
          new Stream(
              StreamInterface.StreamType.TARGET,
              target,
              form.label(setting),
              StreamIcon.TARGET,
              setting));
    }
    return io;
  }

  /** The user drew a hop for this stream. */
  SettingValues drawn(StreamInterface stream) {
    if (!(stream.getSubject() instanceof Setting<?>) || stream.getStepMeta() == null) {
      return values;
    }
    return targets().drawn((Setting<?>) stream.getSubject(), stream.getStepMeta().getName());
  }

  Targets targets() {
    return new Targets(settings(), next());
  }

  private List<String> next() {
    return transMeta == null ? Collections.emptyList() : new Neighbours(transMeta, self).next();
  }

  private Settings settings() {
    return new Settings(
        form,
        values,
        transMeta == null
            ? name -> null
            : KettleSurroundings.designVariables(transMeta)::getVariable);
  }
}
