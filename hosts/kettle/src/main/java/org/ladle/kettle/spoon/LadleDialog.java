package org.ladle.kettle.spoon;

import java.io.File;
import java.io.UnsupportedEncodingException;
import java.net.URL;
import java.net.URLDecoder;
import java.util.List;
import java.util.Objects;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Shell;
import org.jspecify.annotations.Nullable;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Variables;
import org.ladle.core.step.SortKey;
import org.ladle.core.step.SqlScript;
import org.ladle.core.step.Surroundings;
import org.ladle.dialog.StepWindow;
import org.ladle.dialog.Widgets;
import org.ladle.dialog.Workbench;
import org.ladle.kettle.KettleSurroundings;
import org.ladle.kettle.LadleMeta;
import org.ladle.kettle.Texts;
import org.pentaho.di.core.DBCache;
import org.pentaho.di.core.Props;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.plugins.PluginInterface;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.BaseStepMeta;
import org.pentaho.di.trans.step.StepDialogInterface;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.ui.core.database.dialog.SQLEditor;
import org.pentaho.di.ui.core.dialog.EnterTextDialog;
import org.pentaho.di.ui.trans.step.BaseStepDialog;
import org.pentaho.di.ui.util.HelpUtils;

/** The dialog of every Ladle step in Spoon. */
public final class LadleDialog extends BaseStepDialog implements StepDialogInterface {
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
    setShellImage(shell, meta);
    StepWindow window =
        new StepWindow(
            shell,
            Objects.requireNonNull(help),
            new InSpoon(),
            meta.step(),
            stepname,
            meta.values());
    props.setLook(shell);
    props.setLook(window.tabs(), Props.WIDGET_STYLE_TAB);
    window.uncoverTicks();
    setSize();
    window.open(meta.takeFailedCheck());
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

  /** Editing a connection here has replaced it by a copy, which later renames will change. */
  private void rebindAllSteps() {
    for (StepMeta step : transMeta.getSteps()) {
      if (step.getStepMetaInterface() instanceof LadleMeta) {
        LadleMeta other = (LadleMeta) step.getStepMetaInterface();
        other.setValues(other.values());
      }
    }
  }

  private final class InSpoon implements Workbench {
    @Override
    public String nameLabel() {
      return Texts.get("dialog.step_name");
    }

    @Override
    public Variables variables() {
      return KettleSurroundings.designVariables(transMeta)::getVariable;
    }

    @Override
    public Surroundings surroundings(SettingValues values) {
      return KettleSurroundings.designing(meta, values, transMeta, stepMeta);
    }

    @Override
    public Widgets widgets(Runnable connectionsChanged) {
      return new PentahoWidgets(LadleDialog.this, transMeta, props, connectionsChanged);
    }

    @Override
    public void editSql(SqlScript script) {
      VariableSpace variables = KettleSurroundings.designVariables(transMeta);
      DatabaseMeta connection = (DatabaseMeta) transMeta.findDatabase(script.connection()).clone();
      connection.shareVariablesWith(variables);
      new SQLEditor(variables, shell, SWT.NONE, connection, DBCache.getInstance(), script.text())
          .open();
    }

    @Override
    public void showReport(String title, String heading, String report) {
      EnterTextDialog window = new EnterTextDialog(shell, title, heading, report, true);
      window.setReadOnly();
      window.setModal();
      window.open();
    }

    @Override
    public void provideSort(List<SortKey> keys) {
      new SortStep(transMeta, stepMeta).provide(keys);
    }

    @Override
    public void accept(String name, SettingValues values) {
      if (!values.equals(meta.values())) {
        meta.setValues(values);
        meta.setChanged();
      }
      accepted = name;
    }
  }
}
