package org.pentaho.di.core;

import org.pentaho.di.core.row.RowMetaInterface;

public interface RowSet {
  boolean putRow(RowMetaInterface layout, Object[] row);

  void setDone();

  String getDestinationStepName();
}
