package org.pentaho.di.core.row;

import java.util.List;

public class RowMeta implements RowMetaInterface {
  @Override
  public native List<ValueMetaInterface> getValueMetaList();

  @Override
  public native void addValueMeta(ValueMetaInterface field);

  @Override
  public native void addRowMeta(RowMetaInterface fields);

  @Override
  public native void clear();
}
