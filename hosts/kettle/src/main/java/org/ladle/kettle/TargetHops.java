package org.ladle.kettle;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.ladle.core.Names;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepIOMeta;
import org.pentaho.di.trans.step.StepIOMetaInterface;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.errorhandling.Stream;
import org.pentaho.di.trans.step.errorhandling.StreamIcon;
import org.pentaho.di.trans.step.errorhandling.StreamInterface;

/** The settings that name a step, as hops on Spoon's canvas. Each change gives the new values. */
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

  static List<Setting<?>> settings(Form form) {
    return form.scalars().stream().filter(s -> s.kind() == Setting.Kind.STEP).collect(toList());
  }

  /** The steps that these settings send rows to. */
  static List<String> targets(Settings settings) {
    List<String> names = new ArrayList<>();
    for (Setting<?> setting : settings(settings.form())) {
      settings.find(setting).ifPresent(name -> names.add(name.toString()));
    }
    return names;
  }

  StepIOMetaInterface streams() {
    StepIOMeta io = new StepIOMeta(true, true, true, false, false, false);
    for (Setting<?> setting : settings(form)) {
      StepMeta target =
          transMeta == null
              ? null
              : read(values)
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

  /** The user drew a hop for this stream. That also picks the choice which makes it apply. */
  SettingValues drawn(StreamInterface stream) {
    if (!(stream.getSubject() instanceof Setting<?>) || stream.getStepMeta() == null) {
      return values;
    }
    Setting<?> setting = (Setting<?>) stream.getSubject();
    SettingValues named = values.with(setting, stream.getStepMeta().getName());
    List<SettingValues> candidates = new ArrayList<>(Collections.singleton(named));
    for (Setting<?> other : form.scalars()) {
      if (!References.hasVariable(values.text(other))) {
        other.choices().forEach(choice -> candidates.add(named.with(other, choice)));
      }
    }
    return candidates.stream().filter(c -> read(c).applies(setting)).findFirst().orElse(named);
  }

  SettingValues removed(StepMeta to) {
    return References.rename(
        form, values, Setting.Kind.STEP, name -> name.equalsIgnoreCase(to.getName()) ? "" : name);
  }

  /** Spoon numbers pasted steps whose names are taken. A pasted hop leads to the numbered one. */
  SettingValues pasted() {
    return References.rename(
        form,
        values,
        Setting.Kind.STEP,
        name -> {
          List<String> numbered =
              next().stream()
                  .filter(n -> n.matches(Pattern.quote(name) + " [0-9]+"))
                  .collect(toList());
          return numbered.size() == 1 && !Names.find(name, next()).isPresent()
              ? numbered.get(0)
              : name;
        });
  }

  long ordinaryHops() {
    List<String> targets = targets(read(values));
    return next().stream().filter(name -> !Names.find(name, targets).isPresent()).count();
  }

  private List<String> next() {
    return transMeta == null ? Collections.emptyList() : new Neighbours(transMeta, self).next();
  }

  private Settings read(SettingValues some) {
    return new Settings(
        form,
        some,
        transMeta == null
            ? name -> null
            : KettleSurroundings.designVariables(transMeta)::getVariable);
  }
}
