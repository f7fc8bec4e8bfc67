package org.pentaho.di.ui.core;

import org.eclipse.swt.widgets.Control;
import org.pentaho.di.core.Props;

public class PropsUI extends Props {
  public native void setLook(Control control);

  public native void setLook(Control control, int style);
}
