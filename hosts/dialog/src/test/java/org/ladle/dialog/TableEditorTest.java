package org.ladle.dialog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.eclipse.swt.SWT;
import org.junit.BeforeClass;
import org.junit.Test;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.TableSetting;
import org.ladle.dialog.sample.SampleStep;

public class TableEditorTest {
  private static final Setting<String> SQL = Setting.sql("name");
  private static final TableSetting QUERIES = TableSetting.of("keys", "key", SQL);

  @BeforeClass
  public static void needDisplay() {
    Screen.assumeDisplay();
  }

  @Test
  public void longFirstQueryTakesNoRoomFromOtherTables() {
    assertThat(heightWith("SELECT a" + "\n, b".repeat(10))).isEqualTo(heightWith("SELECT a"));
  }

  private static int heightWith(String query) {
    try (Screen screen = new Screen()) {
      TableEditor editor =
          new TableEditor(screen.shell, SampleStep.FORM, QUERIES, screen, null, () -> {});
      editor.show(SettingValues.EMPTY.with(QUERIES, List.of(SettingValues.EMPTY.with(SQL, query))));
      editor.makeRoom(false);
      return screen.shell.computeSize(SWT.DEFAULT, SWT.DEFAULT).y;
    }
  }
}
