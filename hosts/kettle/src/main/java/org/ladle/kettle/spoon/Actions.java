package org.ladle.kettle.spoon;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.MessageBox;
import org.eclipse.swt.widgets.Shell;
import org.ladle.core.StopSignal;
import org.ladle.core.setting.Problems;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.SortKey;
import org.ladle.core.step.SqlScript;
import org.ladle.core.step.Surroundings;
import org.ladle.kettle.KettleSurroundings;
import org.ladle.kettle.Texts;
import org.pentaho.di.core.DBCache;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.ui.core.database.dialog.SQLEditor;
import org.pentaho.di.ui.core.dialog.EnterTextDialog;

/** The buttons that a step's advisor offers. Each works on the values as they are in the dialog. */
final class Actions {
  private final Shell shell;
  private final TransMeta transMeta;
  private final Advisor advisor;
  private final FormPanel panel;

  Actions(Shell shell, TransMeta transMeta, Advisor advisor, FormPanel panel) {
    this.shell = shell;
    this.transMeta = transMeta;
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
    VariableSpace variables = KettleSurroundings.designVariables(transMeta);
    DatabaseMeta connection = (DatabaseMeta) transMeta.findDatabase(script.connection()).clone();
    connection.shareVariablesWith(variables);
    Windows.enlargeNext(shell);
    new SQLEditor(variables, shell, SWT.NONE, connection, DBCache.getInstance(), script.text())
        .open();
    if (!shell.isDisposed()) {
      panel.reloadLists();
    }
  }

  void previewChanges() {
    ask(
        "dialog.preview",
        advisor::previewChanges,
        report -> {
          EnterTextDialog window =
              new EnterTextDialog(
                  shell,
                  title("dialog.preview"),
                  Texts.get("dialog.preview.heading"),
                  report,
                  true);
          window.setReadOnly();
          Windows.enlargeNext(shell);
          window.setModal();
          window.open();
        });
  }

  void sortKeys(Consumer<List<SortKey>> done) {
    ask(
        "dialog.sort_step",
        (surroundings, stop) -> {
          // Sort rows takes no variables, so one that is not set would leave a field out.
          Problems problems = new Problems(surroundings.settings().form());
          surroundings.settings().check(problems);
          problems.throwIfAny();
          return advisor.sortKeys(surroundings);
        },
        done);
  }

  private <T> void ask(
      String key, BiFunction<Surroundings, StopSignal, T> question, Consumer<T> done) {
    Surroundings surroundings = panel.surroundings();
    new Background(shell)
        .await(
            title(key),
            stop -> question.apply(surroundings, stop),
            done,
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
