package org.ladle.kettle;

import java.util.ArrayList;
import java.util.List;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepMeta;

/** The hops around a step that Kettle would serve wrongly. */
final class HopFaults {
  private final TransMeta transMeta;
  private final StepMeta self;
  private final Neighbours neighbours;

  HopFaults(TransMeta transMeta, StepMeta self) {
    this.transMeta = transMeta;
    this.self = self;
    this.neighbours = new Neighbours(transMeta, self);
  }

  List<String> texts(List<String> targets) {
    List<String> faults = new ArrayList<>();
    if (transMeta.getTransformationType() != TransMeta.TransformationType.Normal) {
      faults.add(Texts.get("hop.engine"));
    }
    // Only one copy would get the rejected rows, and the others would get the good ones.
    neighbours
        .errorTarget()
        .filter(target -> target.getCopies() > 1 && target.getCopies() != self.getCopies())
        .ifPresent(target -> faults.add(Texts.get("hop.error_copies", target.getName())));
    if (!targets.isEmpty() || neighbours.errorTarget().isPresent()) {
      for (StepMeta next : transMeta.findNextSteps(self)) {
        if (next.isPartitioned() && !Partitioning.inOneLane(self, next)) {
          faults.add(Texts.get("hop.partitioned", next.getName()));
        }
      }
    }
    return faults;
  }
}
