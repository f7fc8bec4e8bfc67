package org.pentaho.di.ui.trans.step;

import org.eclipse.swt.custom.CCombo;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Dialog;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Shell;
import org.pentaho.di.core.plugins.PluginInterface;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.BaseStepMeta;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.StepMetaInterface;
import org.pentaho.di.ui.core.PropsUI;

public class BaseStepDialog extends Dialog {
  protected String stepname;

  protected Shell shell;

  protected TransMeta transMeta;

  protected StepMeta stepMeta;

  protected PropsUI props;

  public BaseStepDialog(Shell parent, BaseStepMeta meta, TransMeta transMeta, String name) {
    super(parent);
  }

  public native void setShellImage(Shell window, StepMetaInterface meta);

  protected native Button createHelpButton(Shell window, StepMeta step, PluginInterface plugin);

  public native CCombo addConnectionLine(
      Composite parent,
      Control previous,
      int middle,
      int margin,
      Label label,
      Button wizard,
      Button create,
      Button edit);

  public native void setSize();
}
