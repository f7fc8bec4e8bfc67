package org.pentaho.di.trans.step;

import org.pentaho.di.partition.PartitionSchema;
import org.pentaho.di.trans.Partitioner;

public class StepPartitioningMeta {
  public native Partitioner getPartitioner();

  public native PartitionSchema getPartitionSchema();
}
