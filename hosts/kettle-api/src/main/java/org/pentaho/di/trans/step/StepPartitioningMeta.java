package org.pentaho.di.trans.step;

import org.pentaho.di.partition.PartitionSchema;
import org.pentaho.di.trans.Partitioner;

public class StepPartitioningMeta {
  public static final int PARTITIONING_METHOD_NONE = 0;

  public native Partitioner getPartitioner();

  public native PartitionSchema getPartitionSchema();
}
