package org.pentaho.di.trans;

public class ModPartitioner implements Partitioner {
  public native String getFieldName();
}
