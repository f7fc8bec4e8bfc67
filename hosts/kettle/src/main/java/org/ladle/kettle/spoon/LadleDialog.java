package org.ladle.kettle.spoon;

import java.io.File;
import java.io.UnsupportedEncodingException;
import java.net.URL;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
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
import org.ladle.kettle.KettleSurroundings;
import org.ladle.kettle.LadleMeta;
import org.ladle.kettle.Texts;
import org.pentaho.di.core.Props;
import org.pentaho.di.core.plugins.PluginInterface;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.BaseStepMeta;
import org.pentaho.di.trans.step.StepDialogInterface;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.ui.trans.step.BaseStepDialog;
import org.pentaho.di.ui.util.HelpUtils;

/** The dialog of every Ladle step in Spoon: its name, its form and its buttons. */
public final class LadleDialog extends BaseStepDialog implements StepDialogInterface {
  private static final int MARGIN = 5;
  private static final int BUTTON_WIDTH = 80;

  private final LadleMeta meta;
  private @Nullable Button help;
  private @Nullable String accepted;

  /** Spoon looks for exactly these parameters. */
  public LadleDialog(Shell parent, Object meta, TransMeta transMeta, String name) {
    super(parent, (BaseStepMeta) meta, transMeta, name);
    this.meta = (LadleMeta) meta;
  }

  @Override
  public @Nullable String open() {
    shell = new Shell(getParent(), SWT.DIALOG_TRIM | SWT.RESIZE | SWT.MAX | SWT.MIN);
    FormLayout layout = new FormLayout();
    layout.marginWidth = MARGIN;
    layout.marginHeight = MARGIN;
    shell.setLayout(layout);
    setShellImage(shell, meta);
    Composite body = new Composite(shell, SWT.NONE);
    Composite buttons = new Composite(shell, SWT.NONE);
    arrange(body, buttons, Objects.requireNonNull(help));

    Text name = nameLine(body);
    FormPanel panel = panel(body);
    Advisor advisor = meta.step().advisor();
    Actions actions = new Actions(shell, transMeta, advisor, panel);
    SortOrderLine order =
        advisor.offers(Advisor.Offer.SORT_ORDER)
            ? new SortOrderLine(
                body, panel, advisor, KettleSurroundings.designVariables(transMeta)::getVariable)
            : null;
    Runnable ok =
        () ->
            accept(
                name.getText().trim(),
                panel.values(),
                order != null && order.wantsSortStep() ? actions : null);
    addButtons(buttons, advisor, actions, ok);

    props.setLook(shell);
    props.setLook(panel.folder(), Props.WIDGET_STYLE_TAB);
    shell.setMinimumSize(
        buttons.computeSize(SWT.DEFAULT, SWT.DEFAULT).x + 2 * BUTTON_WIDTH, 4 * BUTTON_WIDTH);
    setSize();
    name.selectAll();
    name.setFocus();
    shell.open();
    Display display = shell.getDisplay();
    while (!shell.isDisposed()) {
      if (!display.readAndDispatch()) {
        display.sleep();
      }
    }
    rebindAllSteps();
    return accepted;
  }

  /** Kettle would put the address of Pentaho's own documentation before that of a file. */
  @Override
  protected Button createHelpButton(Shell window, StepMeta step, PluginInterface plugin) {
    window.setText(plugin.getName());
    help =
        HelpUtils.createHelpButton(
            window, plugin.getName(), helpAddress(plugin.getPluginDirectory()), plugin.getName());
    return help;
  }

  private String helpAddress(@Nullable URL pluginFolder) {
    try {
      String folder =
          pluginFolder == null
              ? ""
              : URLDecoder.decode(pluginFolder.getPath().replace("+", "%2B"), "UTF-8");
      return new File(folder, "help/" + meta.helpPage() + ".html").toPath().toUri().toString();
    } catch (UnsupportedEncodingException e) {
      throw new IllegalStateException(e);
    }
  }

  private void arrange(Composite body, Composite buttons, Button helpButton) {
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

  private Text nameLine(Composite body) {
    Composite line = new Composite(body, SWT.NONE);
    line.setLayout(grid(2));
    line.setLayoutData(new GridData(SWT.FILL, SWT.CENTER, true, false));
    new Label(line, SWT.RIGHT).setText(Texts.get("dialog.step_name"));
    Text name = new Text(line, SWT.SINGLE | SWT.BORDER);
    name.setLayoutData(new GridData(SWT.FILL, SWT.CENTER, true, false));
    name.setText(stepname);
    return name;
  }

  private FormPanel panel(Composite body) {
    StatusLine status = new StatusLine(body);
    AtomicReference<FormPanel> made = new AtomicReference<>();
    Widgets widgets =
        new PentahoWidgets(
            this, transMeta, props, () -> Objects.requireNonNull(made.get()).reloadLists());
    FormPanel panel =
        new FormPanel(
            body,
            meta.step(),
            meta.values(),
            values -> KettleSurroundings.designing(meta, values, transMeta, stepMeta),
            widgets,
            status::show);
    made.set(panel);
    status.moveBelow(panel.folder());
    return panel;
  }

  private void addButtons(Composite bar, Advisor advisor, Actions actions, Runnable ok) {
    bar.setLayout(grid(1));
    Composite row = new Composite(bar, SWT.NONE);
    row.setLayoutData(new GridData(SWT.CENTER, SWT.CENTER, true, false));
    shell.setDefaultButton(button(row, "dialog.ok", ok));
    if (advisor.offers(Advisor.Offer.GET_FIELDS)) {
      explained(row, "dialog.get_fields", actions::getFields);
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

  private void accept(String name, SettingValues values, @Nullable Actions sorting) {
    if (name.isEmpty()) {
      return;
    }
    if (sorting != null) {
      sorting.sortKeys(
          keys -> {
            new SortStep(transMeta, stepMeta).provide(keys);
            accept(name, values, null);
          });
      return;
    }
    if (!values.equals(meta.values())) {
      meta.setValues(values);
      meta.setChanged();
    }
    accepted = name;
    shell.close();
  }

  /** Editing a connection here has replaced it by a copy, which later renames will change. */
  private void rebindAllSteps() {
    for (StepMeta step : transMeta.getSteps()) {
      if (step.getStepMetaInterface() instanceof LadleMeta) {
        LadleMeta other = (LadleMeta) step.getStepMetaInterface();
        other.setValues(other.values());
      }
    }
  }
}
