package org.pentaho.di.ui.core.widget;

import org.eclipse.swt.events.KeyAdapter;
import org.eclipse.swt.widgets.Control;
import org.pentaho.di.core.variables.VariableSpace;

public class ControlSpaceKeyAdapter extends KeyAdapter {
  public ControlSpaceKeyAdapter(VariableSpace space, Control control) {}
}
