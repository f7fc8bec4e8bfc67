package org.ladle.core.setting;

import java.util.List;
import java.util.function.Consumer;
import org.ladle.core.LadleException;
import org.ladle.core.Messages;

/** Finds the values that {@link Settings} would silently read as their defaults. */
final class SettingsCheck {
  private final Settings step;
  private final Problems problems;

  SettingsCheck(Settings step, Problems problems) {
    this.step = step;
    this.problems = problems;
  }

  void run() {
    checkUnknown(step, problems::add);
    for (Setting<?> setting : step.form().scalars()) {
      checkValue(step, setting, text -> problems.add(setting, text));
    }
    step.form().tables().stream().filter(step::applies).forEach(this::checkTable);
  }

  private void checkTable(TableSetting table) {
    List<SettingValues> rows = step.values().rows(table);
    for (int i = 0; i < rows.size(); i++) {
      checkRow(table, step.reading(rows.get(i)), i + 1);
    }
  }

  private void checkRow(TableSetting table, Settings row, int number) {
    checkUnknown(row, text -> problems.add(table, text));
    Setting<?> first = table.columns().get(0);
    if (!row.values().text(first).isEmpty() && row.isBlank(first)) {
      // A variable that is set to nothing switches its row off.
      return;
    }
    for (Setting<?> column : table.columns()) {
      String label = step.form().label(table, column);
      checkValue(
          row,
          column,
          text -> problems.add(table, Messages.CORE.get("problem.cell", number, label, text)));
    }
  }

  private static void checkUnknown(Settings scope, Consumer<String> report) {
    for (String name : scope.values().unknown().keySet()) {
      report.accept(Messages.CORE.get("setting.unknown", name));
    }
  }

  private static void checkValue(Settings scope, Setting<?> setting, Consumer<String> report) {
    try {
      if (scope.applies(setting) && !scope.read(setting).isPresent() && setting.isRequired()) {
        report.accept(Messages.CORE.get("value.missing"));
      }
    } catch (LadleException e) {
      report.accept(LadleException.describe(e));
    }
  }
}
