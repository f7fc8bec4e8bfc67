package org.ladle.dialog;

import java.util.List;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.FormAttachment;
import org.eclipse.swt.layout.FormData;
import org.eclipse.swt.layout.FormLayout;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Text;
import org.jspecify.annotations.Nullable;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.Step;

/** Fills the window of a step's dialog: its name, its form and its buttons. */
public final class StepWindow {
  private static final int MARGIN = 5;
  private static final int BUTTON_WIDTH = 80;

  private final Shell shell;
  private final Workbench workbench;
  private final Composite buttons;
  private final Text name;
  private final FormPanel panel;
  private final Actions actions;
  private final @Nullable SortOrderLine order;

  /**
   * The values that OK takes without a word: those at the start, or those that it has warned of.
   */
  private SettingValues tolerated;

  /** The window holds nothing yet but the host's Help button. */
  public StepWindow(
      Shell shell,
      Button help,
      Workbench workbench,
      Step step,
      String stepName,
      SettingValues values) {
    this.shell = shell;
    this.workbench = workbench;
    FormLayout layout = new FormLayout();
    layout.marginWidth = MARGIN;
    layout.marginHeight = MARGIN;
    shell.setLayout(layout);
    Composite body = new Composite(shell, SWT.NONE);
    buttons = new Composite(shell, SWT.NONE);
    arrange(body, help);
    name = nameLine(body, stepName);
    panel = panel(body, step, values);
    tolerated = panel.values();
    Advisor advisor = step.advisor();
    actions = new Actions(shell, workbench, step, panel);
    order =
        advisor.offers(Advisor.Offer.SORT_ORDER)
            ? new SortOrderLine(body, panel, advisor, workbench.variables())
            : null;
    addButtons(advisor);
  }

  /** For a host that styles tabs apart. */
  public Control tabs() {
    return panel.folder();
  }

  /** For a host that colours check boxes: GTK would then draw a white tick on white. */
  public void uncoverTicks() {
    if (SWT.getPlatform().equals("gtk")) {
      uncoverTicks(shell);
    }
  }

  private static void uncoverTicks(Composite parent) {
    for (Control child : parent.getChildren()) {
      if (child instanceof Composite) {
        uncoverTicks((Composite) child);
      } else if (child instanceof Button && (child.getStyle() & SWT.CHECK) != 0) {
        child.setBackground(null);
      }
    }
  }

  /**
   * Shows the window, and returns once it is closed.
   *
   * @param check whether to begin with a check, as after the host's own has failed
   */
  public void open(boolean check) {
    panel.repaint();
    Windows.keepOnScreen(shell);
    shell.setMinimumSize(
        buttons.computeSize(SWT.DEFAULT, SWT.DEFAULT).x + 2 * BUTTON_WIDTH, 4 * BUTTON_WIDTH);
    name.selectAll();
    name.setFocus();
    shell.open();
    if (check) {
      actions.check();
    }
    Display display = shell.getDisplay();
    while (!shell.isDisposed()) {
      if (!display.readAndDispatch()) {
        display.sleep();
      }
    }
  }

  private void arrange(Composite body, Button helpButton) {
    FormData bottom = new FormData();
    bottom.left = new FormAttachment(helpButton, MARGIN);
    bottom.right = new FormAttachment(100);
    bottom.bottom = new FormAttachment(100);
    buttons.setLayoutData(bottom);
    FormData rest = new FormData();
    rest.left = new FormAttachment(0);
    rest.right = new FormAttachment(100);
    rest.top = new FormAttachment(0);
    rest.bottom = new FormAttachment(buttons, -MARGIN);
    body.setLayoutData(rest);
    body.setLayout(grid(1));
    shell.setTabList(new Control[] {body, buttons, helpButton});
  }

  private Text nameLine(Composite body, String stepName) {
    Composite line = new Composite(body, SWT.NONE);
    line.setLayout(grid(2));
    line.setLayoutData(new GridData(SWT.FILL, SWT.CENTER, true, false));
    new Label(line, SWT.RIGHT).setText(workbench.nameLabel());
    Text text = new Text(line, SWT.SINGLE | SWT.BORDER);
    text.setLayoutData(new GridData(SWT.FILL, SWT.CENTER, true, false));
    text.setText(stepName);
    return text;
  }

  private FormPanel panel(Composite body, Step step, SettingValues values) {
    SettingValues opening = step.advisor().opening(workbench.surroundings(values));
    return new FormPanel(
        body, step, opening, workbench::surroundings, workbench.widgets(this::reloadLists));
  }

  private void reloadLists() {
    panel.reloadLists();
  }

  private void addButtons(Advisor advisor) {
    buttons.setLayout(grid(1));
    Composite row = new Composite(buttons, SWT.NONE);
    row.setLayoutData(new GridData(SWT.CENTER, SWT.CENTER, true, false));
    shell.setDefaultButton(button(row, "dialog.ok", this::ok));
    if (advisor.offers(Advisor.Offer.GET_FIELDS)) {
      explained(row, "dialog.get_fields", actions::getFields);
    }
    explained(row, "dialog.check", actions::check);
    if (advisor.offers(Advisor.Offer.LIST_TABLES)) {
      explained(row, "dialog.tables", actions::listTables);
    }
    if (advisor.offers(Advisor.Offer.SQL)) {
      explained(row, "dialog.sql", actions::sql);
    }
    if (advisor.offers(Advisor.Offer.PREVIEW_CHANGES)) {
      explained(row, "dialog.preview", actions::previewChanges);
    }
    button(row, "dialog.cancel", shell::close);
    row.setLayout(grid(row.getChildren().length));
  }

  private static void explained(Composite row, String key, Runnable action) {
    button(row, key, action).setToolTipText(Tooltips.of(Texts.get(key + ".help")));
  }

  private static Button button(Composite row, String key, Runnable action) {
    Button button = new Button(row, SWT.PUSH);
    button.setText(Texts.get(key));
    button.setLayoutData(
        new GridData(
            Math.max(BUTTON_WIDTH, button.computeSize(SWT.DEFAULT, SWT.DEFAULT).x), SWT.DEFAULT));
    button.addListener(
        SWT.Selection,
        event -> {
          // A table takes over what was typed into a cell when that loses the focus.
          button.forceFocus();
          action.run();
        });
    return button;
  }

  private static GridLayout grid(int columns) {
    GridLayout layout = new GridLayout(columns, false);
    layout.marginWidth = 0;
    layout.marginHeight = 0;
    return layout;
  }

  private void ok() {
    if (name.getText().trim().isEmpty()) {
      name.setFocus();
      return;
    }
    List<String> problems = panel.plainProblems();
    if (!problems.isEmpty() && !panel.values().equals(tolerated)) {
      tolerated = panel.values();
      panel.notice().problems(Texts.get("dialog.ok.anyway") + "\n" + String.join("\n", problems));
      return;
    }
    if (order != null && order.wantsSortStep()) {
      actions.provideSort(this::accept);
    } else {
      accept();
    }
  }

  private void accept() {
    workbench.accept(name.getText().trim(), panel.values());
    shell.close();
  }
}
