package org.pentaho.di.ui.core.widget;

import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Composite;
import org.pentaho.di.core.variables.VariableSpace;

public class StyledTextComp extends Composite {
  public StyledTextComp(VariableSpace space, Composite parent, int style, String name) {
    super(parent, style);
  }

  public native StyledText getStyledText();
}
