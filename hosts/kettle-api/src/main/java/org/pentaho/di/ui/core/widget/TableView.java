package org.pentaho.di.ui.core.widget;

import org.eclipse.swt.events.ModifyListener;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Table;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.ui.core.PropsUI;

public class TableView extends Composite {
  public TableView(
      VariableSpace space,
      Composite parent,
      int style,
      ColumnInfo[] columns,
      int rows,
      ModifyListener listener,
      PropsUI props) {
    super(parent, style);
  }

  public native Table getTable();

  public native void setContentListener(ModifyListener listener);
}
