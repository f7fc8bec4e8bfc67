package org.pentaho.di.ui.core.widget;

import org.eclipse.swt.widgets.TableItem;

public interface ComboValuesSelectionListener {
  String[] getComboValues(TableItem item, int row, int column);
}
