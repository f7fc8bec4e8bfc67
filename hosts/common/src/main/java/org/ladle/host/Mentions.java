package org.ladle.host;

import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.ladle.core.Names;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.TableSetting;

/** The names of variables, connections and steps that a step's values hold. */
public final class Mentions {
  private Mentions() {}

  public static boolean hasVariable(String text) {
    return text.contains("${") || text.contains("%%") || text.contains("#{");
  }

  /** Each name with the host's object that has it now, else with the one that had it before. */
  public static <T> Map<String, T> bind(
      Set<String> names, Map<String, T> before, List<T> candidates, Function<T, String> nameOf) {
    Map<String, T> bound = new LinkedHashMap<>();
    for (String name : names) {
      T found = Names.find(name.trim(), candidates, nameOf).orElse(before.get(name));
      if (found != null) {
        bound.put(name, found);
      }
    }
    return bound;
  }

  /** The texts of all settings and cells of one kind. */
  public static Set<String> names(Form form, SettingValues values, Setting.Kind kind) {
    Set<String> names = new LinkedHashSet<>();
    form.scalars().stream().filter(s -> s.kind() == kind).forEach(s -> names.add(values.text(s)));
    for (TableSetting table : form.tables()) {
      for (SettingValues row : values.rows(table)) {
        table.columns().stream().filter(c -> c.kind() == kind).forEach(c -> names.add(row.text(c)));
      }
    }
    names.remove("");
    return names;
  }

  public static SettingValues rename(
      Form form, SettingValues values, Setting.Kind kind, UnaryOperator<String> newName) {
    SettingValues result = rename(form.scalars(), values, kind, newName);
    for (TableSetting table : form.tables()) {
      result =
          result.with(
              table,
              values.rows(table).stream()
                  .map(row -> rename(table.columns(), row, kind, newName))
                  .collect(toList()));
    }
    return result;
  }

  private static SettingValues rename(
      List<Setting<?>> settings,
      SettingValues values,
      Setting.Kind kind,
      UnaryOperator<String> newName) {
    SettingValues result = values;
    for (Setting<?> setting : settings) {
      if (setting.kind() == kind && !values.text(setting).isEmpty()) {
        result = result.with(setting, newName.apply(values.text(setting)));
      }
    }
    return result;
  }
}
