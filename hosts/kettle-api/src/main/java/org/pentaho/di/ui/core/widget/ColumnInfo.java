package org.pentaho.di.ui.core.widget;

import org.eclipse.swt.events.SelectionListener;

public class ColumnInfo {
  public static final int COLUMN_TYPE_TEXT = 1;

  public static final int COLUMN_TYPE_CCOMBO = 2;

  public ColumnInfo(String name, int type) {}

  public native void setToolTip(String toolTip);

  public native void setUsingVariables(boolean variables);

  public native void setComboValuesSelectionListener(ComboValuesSelectionListener listener);

  public native void setSelectionAdapter(SelectionListener listener);
}
