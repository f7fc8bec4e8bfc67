package org.ladle.kettle;

import static java.util.stream.Collectors.toList;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.ladle.core.Names;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.TableSetting;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.trans.step.StepMeta;

/**
 * The connections and steps that a step's values name. Spoon renames them in place and tells
 * nobody, so each name is kept beside the object that it stood for. Immutable.
 */
public final class References {
  static final References NONE = new References(Collections.emptyMap(), Collections.emptyMap());

  private final Map<String, DatabaseMeta> connections;
  private final Map<String, StepMeta> steps;

  private References(Map<String, DatabaseMeta> connections, Map<String, StepMeta> steps) {
    this.connections = connections;
    this.steps = steps;
  }

  /** The connections by the name that the values hold. */
  Map<String, DatabaseMeta> connections() {
    return connections;
  }

  References withConnections(Map<String, DatabaseMeta> known) {
    Map<String, DatabaseMeta> all = new LinkedHashMap<>(connections);
    all.putAll(known);
    return new References(all, steps);
  }

  /** The values, with the names that their connections and steps have now. */
  SettingValues renamed(Form form, SettingValues values) {
    SettingValues result =
        rename(
            form,
            values,
            Setting.Kind.CONNECTION,
            name ->
                Optional.ofNullable(connections.get(name)).map(DatabaseMeta::getName).orElse(name));
    return rename(
        form,
        result,
        Setting.Kind.STEP,
        name -> Optional.ofNullable(steps.get(name)).map(StepMeta::getName).orElse(name));
  }

  /** What the values name now. Spoon also replaces objects by copies, as when it undoes. */
  References rebound(
      Form form, SettingValues values, List<DatabaseMeta> allConnections, List<StepMeta> allSteps) {
    return new References(
        bind(
            names(form, values, Setting.Kind.CONNECTION),
            connections,
            allConnections,
            DatabaseMeta::getName),
        bind(names(form, values, Setting.Kind.STEP), steps, allSteps, StepMeta::getName));
  }

  private static <T> Map<String, T> bind(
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

  public static boolean hasVariable(String text) {
    return text.contains("${") || text.contains("%%");
  }

  /** The texts of all settings and cells of one kind. */
  static Set<String> names(Form form, SettingValues values, Setting.Kind kind) {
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

  static SettingValues rename(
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
