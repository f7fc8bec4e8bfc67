package org.ladle.dialog;

import java.util.List;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Variables;
import org.ladle.core.step.SortKey;
import org.ladle.core.step.SqlScript;
import org.ladle.core.step.Surroundings;

/** The host's editor, as the dialog of one step needs it. All is asked on the UI thread. */
public interface Workbench {
  /** The label of the step's name, in the host's own word for a step. */
  String nameLabel();

  Variables variables();

  /** The step as it would be with these values. The answer is used on other threads. */
  Surroundings surroundings(SettingValues values);

  /** They call back when the user has made or edited a connection. */
  Widgets widgets(Runnable connectionsChanged);

  void editSql(SqlScript script);

  void showReport(String title, String heading, String report);

  /** Changes a sort step that feeds only this step, or else puts one before it. */
  void provideSort(List<SortKey> keys);

  /** The user has pressed OK. */
  void accept(String name, SettingValues values);
}
