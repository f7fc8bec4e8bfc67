package org.pentaho.di.ui.core.dialog;

import org.eclipse.swt.widgets.Shell;

public class EnterTextDialog {
  public EnterTextDialog(
      Shell parent, String title, String message, String text, boolean fixedFont) {}

  public native void setReadOnly();

  public native void setModal();

  public native String open();
}
