package org.ladle.dialog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CCombo;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.graphics.Color;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Link;
import org.eclipse.swt.widgets.Text;
import org.junit.After;
import org.junit.BeforeClass;
import org.junit.Test;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.SettingsXml;
import org.ladle.core.setting.Variables;
import org.ladle.core.step.SortKey;
import org.ladle.core.step.SqlScript;
import org.ladle.core.step.Surroundings;
import org.ladle.core.testing.MemoryHost;
import org.ladle.dialog.sample.SampleStep;

/** How the dialog leads the user to a setting. */
public class StepWindowTest {
  private final SampleStep step = new SampleStep();
  private final Screen screen = new Screen();
  private CTabFolder tabs;
  private SettingValues accepted;

  @BeforeClass
  public static void needDisplay() {
    Screen.assumeDisplay();
  }

  @After
  public void close() {
    screen.close();
  }

  @Test
  public void checkGoesToTheProblemAndLinksToItsCure() throws Exception {
    step.fault = "Set \"Read from\" (First tab) to <a>it</a> & more.";
    open("");
    press("Chec&k");
    screen.await(() -> !screen.notice().isEmpty());

    assertThat(tabs.getSelection().getText()).isEqualTo("Second");
    assertThat(screen.notice())
        .isEqualTo(
            "<a href=\"limit\">\"Limit\" on the Second tab (limit)</a>: Set <a href=\"origin\">"
                + "\"Read from\" (First tab)</a> to <\u200ba>it<\u200b/a> && more.");

    Event click = new Event();
    click.text = "origin";
    screen.noticeLink().notifyListeners(SWT.Selection, click);
    assertThat(tabs.getSelection().getText()).isEqualTo("First");
  }

  @Test
  public void okPointsAtAnIllegalValueOnceAndThenKeepsIt() {
    open("<table>t</table>");
    screen.after("Limit", Text.class).setText("many");
    press("&OK");
    assertThat(accepted).isNull();
    assertThat(tabs.getSelection().getText()).isEqualTo("Second");
    assertThat(screen.notice()).contains("Press OK again", "\"many\" is not legal");

    press("&OK");
    assertThat(accepted.text(SampleStep.LIMIT)).isEqualTo("many");
  }

  @Test
  public void okTakesVariablesThatAreNotSetYet() {
    open("<table>t</table><keys><key><name>${KEY}</name></key></keys>");
    screen.after("Limit", Text.class).setText("${LIMIT}");
    press("&OK");
    assertThat(accepted).isNotNull();
  }

  @Test
  public void okTakesAnUnfinishedStepThatWasOnlyLookedAt() {
    open("<table>t</table><limit>many</limit>");
    press("&OK");
    assertThat(accepted).isNotNull();
  }

  @Test
  public void getFieldsSaysWhatItHasFilledIn() throws Exception {
    open("");
    press("&Get fields");
    screen.await(() -> !screen.notice().isEmpty());
    assertThat(screen.notice()).isEqualTo("Filled in: <a href=\"keys\">\"Keys\" (Second tab)</a>.");
  }

  @Test
  public void disabledSettingSaysWhatEnablesIt() {
    open("<origin>query</origin>");
    Label limit = screen.after("Limit", Label.class);
    assertThat(limit.getToolTipText().replace("\n", ""))
        .startsWith(
            "To enable \"Limit\", set \"Read from\" (First tab) to \"A table\""
                + " and fill in \"Table\" (First tab).");

    limit.notifyListeners(SWT.MouseUp, new Event());
    assertThat(screen.notice()).contains("<a href=\"origin\">", "<a href=\"table\">");
  }

  @Test
  public void tabWithNothingThatAppliesSaysWhatEnablesIt() {
    open("");
    Link banner = (Link) Screen.controls(tabs.getItem(2).getControl()).get(2);
    assertThat(banner.getText())
        .isEqualTo(
            "To enable this tab, set <a href=\"origin\">\"Read from\" (First tab)</a>"
                + " to \"A query\".");

    screen.after("Read from", CCombo.class).setText("A query");
    assertThat(banner.getVisible()).isFalse();
  }

  @Test
  public void queryGetsTheRoomAndGrowsWithTheWindow() throws Exception {
    open("");
    StyledText query = screen.after("Query", StyledText.class);
    screen.shell.setSize(800, 500);
    screen.shell.open();
    assertThat(query.getSize().y).isLessThan(40);

    screen.after("Read from", CCombo.class).setText("A query");
    int height = query.getSize().y;
    assertThat(height).isGreaterThan(8 * query.getLineHeight());
    assertThat(screen.after("Table", CCombo.class).getVisible()).isFalse();
    screen.shell.setSize(800, 700);
    screen.await(() -> query.getSize().y > height + 150);
  }

  @Test
  public void checkBoxLosesTheHostsColourThatWouldHideItsTick() {
    StepWindow window = open("");
    Color hosts = new Color(screen.shell.getDisplay(), 1, 2, 3);
    Screen.controls(screen.shell).forEach(control -> control.setBackground(hosts));

    window.uncoverTicks();
    Button box = screen.after(SampleStep.FORM.label(SampleStep.CHECK), Button.class);
    assertThat(box.getBackground()).isNotEqualTo(hosts);
    assertThat(box.getParent().getBackground()).isEqualTo(hosts);
  }

  private StepWindow open(String xml) {
    Button help = new Button(screen.shell, SWT.PUSH);
    SettingValues values = MemoryHost.parse(SampleStep.FORM, xml);
    StepWindow window = new StepWindow(screen.shell, help, new Bench(), step, "s", values);
    tabs = (CTabFolder) window.tabs();
    return window;
  }

  private void press(String text) {
    Control button =
        Screen.controls(screen.shell).stream()
            .filter(control -> control instanceof Button found && found.getText().equals(text))
            .findAny()
            .orElseThrow();
    button.notifyListeners(SWT.Selection, new Event());
  }

  private final class Bench implements Workbench {
    @Override
    public String nameLabel() {
      return "Name";
    }

    @Override
    public Variables variables() {
      return name -> null;
    }

    @Override
    public Surroundings surroundings(SettingValues values) {
      return new MemoryHost(step, SettingsXml.write(step.form(), values));
    }

    @Override
    public Widgets widgets(Runnable connectionsChanged) {
      return screen;
    }

    @Override
    public void editSql(SqlScript script) {}

    @Override
    public void showReport(String title, String heading, String report) {}

    @Override
    public void provideSort(List<SortKey> keys) {}

    @Override
    public void accept(String name, SettingValues values) {
      accepted = values;
    }
  }
}
