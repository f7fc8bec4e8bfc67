package org.ladle.dialog;

import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.MessageBox;
import org.eclipse.swt.widgets.Shell;
import org.ladle.core.LadleException;
import org.ladle.core.StopSignal;
import org.ladle.core.setting.Problems;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.SqlScript;
import org.ladle.core.step.Surroundings;

/** The buttons that a step's advisor offers. Each works on the values as they are in the dialog. */
final class Actions {
  private final Shell shell;
  private final Workbench workbench;
  private final Advisor advisor;
  private final FormPanel panel;

  Actions(Shell shell, Workbench workbench, Advisor advisor, FormPanel panel) {
    this.shell = shell;
    this.workbench = workbench;
    this.advisor = advisor;
    this.panel = panel;
  }

  void getFields() {
    SettingValues before = panel.values();
    ask(
        "dialog.get_fields",
        (surroundings, stop) -> advisor.propose(surroundings),
        proposed -> {
          if (proposed.equals(before)) {
            tell("dialog.get_fields", SWT.ICON_INFORMATION, Texts.get("dialog.get_fields.nothing"));
          } else {
            panel.show(proposed);
          }
        });
  }

  void sql() {
    ask(
        "dialog.sql",
        (surroundings, stop) -> advisor.sql(surroundings),
        script -> {
          if (script.isPresent()) {
            edit(script.get());
          } else {
            tell("dialog.sql", SWT.ICON_INFORMATION, Texts.get("dialog.sql.nothing"));
          }
        });
  }

  private void edit(SqlScript script) {
    Windows.enlargeNext(shell);
    workbench.editSql(script);
    if (!shell.isDisposed()) {
      panel.reloadLists();
    }
  }

  void previewChanges() {
    ask(
        "dialog.preview",
        advisor::previewChanges,
        report -> {
          Windows.enlargeNext(shell);
          workbench.showReport(
              title("dialog.preview"), Texts.get("dialog.preview.heading"), report);
        });
  }

  void provideSort(Runnable then) {
    ask(
        "dialog.sort_step",
        (surroundings, stop) -> {
          // Sort rows takes no variables, so one that is not set would leave a field out.
          Problems problems = new Problems(surroundings.settings().form());
          surroundings.settings().check(problems);
          problems.throwIfAny();
          return advisor.sortKeys(surroundings);
        },
        keys -> {
          workbench.provideSort(keys);
          then.run();
        });
  }

  private <T> void ask(
      String key, BiFunction<Surroundings, StopSignal, T> question, Consumer<T> done) {
    Surroundings surroundings = panel.surroundings();
    new Background(shell)
        .await(
            title(key),
            stop -> question.apply(surroundings, stop),
            answer -> {
              try {
                done.accept(answer);
              } catch (LadleException e) {
                tell(key, SWT.ICON_ERROR, LadleException.describe(e));
              }
            },
            failure -> tell(key, SWT.ICON_ERROR, failure));
  }

  private void tell(String key, int icon, String text) {
    MessageBox box = new MessageBox(shell, SWT.OK | icon);
    box.setText(title(key));
    box.setMessage(text);
    box.open();
  }

  /** A button's text without its shortcut key. */
  private static String title(String key) {
    return Texts.get(key).replaceAll("\\(&.\\)|&", "");
  }
}
