package org.pentaho.di.core.row;

import java.util.List;

public interface RowMetaInterface {
  List<ValueMetaInterface> getValueMetaList();

  void addValueMeta(ValueMetaInterface field);

  void addRowMeta(RowMetaInterface fields);

  void clear();
}
