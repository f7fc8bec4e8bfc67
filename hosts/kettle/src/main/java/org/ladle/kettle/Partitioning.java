package org.ladle.kettle;

import java.util.Optional;
import org.ladle.core.step.Copies;
import org.pentaho.di.partition.PartitionSchema;
import org.pentaho.di.trans.ModPartitioner;
import org.pentaho.di.trans.Partitioner;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepMeta;

/** How rows are shared among a step's copies. */
final class Partitioning {
  private final TransMeta transMeta;
  private final StepMeta self;
  private final Neighbours neighbours;

  Partitioning(TransMeta transMeta, StepMeta self) {
    this.transMeta = transMeta;
    this.self = self;
    this.neighbours = new Neighbours(transMeta, self);
  }

  Copies copies() {
    if (self.getCopies() <= 1 && !runsOnSeveralServers()) {
      return Copies.ONE;
    }
    return partitionField(self)
        .filter(field -> arrivesPartitioned(self, field))
        .map(Copies::partitionedOn)
        .orElse(Copies.UNPARTITIONED);
  }

  private boolean runsOnSeveralServers() {
    return self.isClustered()
        || (inClusterOfSeveral() && !"Y".equals(transMeta.getVariable("Internal.Cluster.Master")));
  }

  /**
   * Whether this is a part of a run on several slaves. Kettle calls the master's part a slave
   * transformation too.
   */
  private boolean inClusterOfSeveral() {
    return transMeta.isSlaveTransformation()
        && !"1".equals(transMeta.getVariable("Internal.Cluster.Size"));
  }

  /**
   * Whether rows really reach the step's copies by this field. Between steps of one partition
   * schema they stay in their lane, whatever the field; and a step that deals rows out does so by
   * the field of the first step after it.
   */
  private boolean arrivesPartitioned(StepMeta step, String field) {
    for (StepMeta before : neighbours.previous(step)) {
      boolean lane = inOneLane(before, step);
      StepMeta decider = lane ? before : transMeta.findNextSteps(before).get(0);
      if (!partitionField(decider).filter(field::equalsIgnoreCase).isPresent()
          || (lane && !arrivesPartitioned(before, field))) {
        return false;
      }
    }
    return true;
  }

  /** Whether each row stays in its partition on the way from one step to the next. */
  static boolean inOneLane(StepMeta from, StepMeta to) {
    return from.isPartitioned() && schema(from).equals(schema(to));
  }

  private static Optional<String> schema(StepMeta step) {
    return Optional.ofNullable(step.getStepPartitioningMeta().getPartitionSchema())
        .map(PartitionSchema::getName);
  }

  private static Optional<String> partitionField(StepMeta step) {
    Partitioner partitioner =
        step.isPartitioned() ? step.getStepPartitioningMeta().getPartitioner() : null;
    return partitioner instanceof ModPartitioner
        ? Optional.ofNullable(((ModPartitioner) partitioner).getFieldName())
        : Optional.empty();
  }
}
