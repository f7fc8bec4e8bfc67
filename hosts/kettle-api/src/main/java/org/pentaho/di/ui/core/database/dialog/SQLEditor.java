package org.pentaho.di.ui.core.database.dialog;

import org.eclipse.swt.widgets.Shell;
import org.pentaho.di.core.DBCache;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.variables.VariableSpace;

public class SQLEditor {
  public SQLEditor(
      VariableSpace space,
      Shell parent,
      int style,
      DatabaseMeta database,
      DBCache cache,
      String sql) {}

  public native void open();
}
