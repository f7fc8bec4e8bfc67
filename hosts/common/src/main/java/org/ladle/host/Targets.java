package org.ladle.host;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.ladle.core.Names;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;

/** The settings that name a step, as hops on the canvas. Each change gives the new values. */
public final class Targets {
  private final Settings settings;
  private final List<String> nextSteps;

  public Targets(Settings settings, List<String> nextSteps) {
    this.settings = settings;
    this.nextSteps = nextSteps;
  }

  public static List<Setting<?>> declaredBy(Form form) {
    return form.scalars().stream().filter(s -> s.kind() == Setting.Kind.STEP).collect(toList());
  }

  /** The steps that these settings send rows to. */
  public static List<String> names(Settings settings) {
    List<String> names = new ArrayList<>();
    for (Setting<?> setting : declaredBy(settings.form())) {
      settings.find(setting).ifPresent(name -> names.add(name.toString()));
    }
    return names;
  }

  /** The user drew a hop for this setting. That also picks the choice which makes it apply. */
  public SettingValues drawn(Setting<?> setting, String to) {
    SettingValues named = settings.values().with(setting, to);
    List<SettingValues> candidates = new ArrayList<>(Collections.singleton(named));
    for (Setting<?> other : settings.form().scalars()) {
      if (!Mentions.hasVariable(settings.values().text(other))) {
        other.choices().forEach(choice -> candidates.add(named.with(other, choice)));
      }
    }
    return candidates.stream()
        .filter(c -> settings.reading(c).applies(setting))
        .findFirst()
        .orElse(named);
  }

  public SettingValues removed(String to) {
    return Mentions.rename(
        settings.form(),
        settings.values(),
        Setting.Kind.STEP,
        name -> name.equalsIgnoreCase(to) ? "" : name);
  }

  /**
   * The hosts number pasted steps whose names are taken. A pasted hop leads to the numbered one.
   */
  public SettingValues pasted() {
    return Mentions.rename(settings.form(), settings.values(), Setting.Kind.STEP, this::numbered);
  }

  private String numbered(String name) {
    List<String> numbered =
        nextSteps.stream()
            .filter(n -> n.matches(Pattern.quote(name) + " [0-9]+"))
            .collect(toList());
    return numbered.size() == 1 && !Names.find(name, nextSteps).isPresent()
        ? numbered.get(0)
        : name;
  }

  public long ordinaryHops() {
    List<String> targets = names(settings);
    return nextSteps.stream().filter(name -> !Names.find(name, targets).isPresent()).count();
  }
}
