package org.pentaho.di.core.row.value;

import org.pentaho.di.core.exception.KettlePluginException;
import org.pentaho.di.core.row.ValueMetaInterface;

public class ValueMetaFactory {
  public static native ValueMetaInterface createValueMeta(String name, int type)
      throws KettlePluginException;
}
