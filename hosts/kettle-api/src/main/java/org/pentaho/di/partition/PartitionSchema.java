package org.pentaho.di.partition;

public class PartitionSchema {
  public native String getName();
}
