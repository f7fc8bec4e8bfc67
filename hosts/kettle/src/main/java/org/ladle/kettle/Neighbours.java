package org.ladle.kettle;

import static java.util.stream.Collectors.toList;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.ladle.core.step.Copies;
import org.ladle.core.step.SortKey;
import org.pentaho.di.partition.PartitionSchema;
import org.pentaho.di.trans.ModPartitioner;
import org.pentaho.di.trans.Partitioner;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.steps.sort.SortRowsMeta;

/** A step's place in its transformation. On a cluster's server, some hops are sockets. */
final class Neighbours {
  private final TransMeta transMeta;
  private final StepMeta self;

  Neighbours(TransMeta transMeta, StepMeta self) {
    this.transMeta = transMeta;
    this.self = self;
  }

  boolean hasInput() {
    return !previous(self).isEmpty() || hasRemoteInput(self);
  }

  private static boolean hasRemoteInput(StepMeta step) {
    return !step.getRemoteInputSteps().isEmpty();
  }

  /** The steps that enabled hops lead to, without the error hop. */
  List<String> next() {
    List<String> names = allNext();
    errorTarget().ifPresent(target -> names.remove(target.getName()));
    return names;
  }

  /** Kettle drops rejected rows when the error hop is disabled, so that counts as having none. */
  Optional<StepMeta> errorTarget() {
    return self.isDoingErrorHandling()
        ? Optional.of(self.getStepErrorMeta().getTargetStep())
            .filter(target -> allNext().contains(target.getName()))
        : Optional.empty();
  }

  private List<String> allNext() {
    Set<String> names = new LinkedHashSet<>();
    transMeta.findNextSteps(self).forEach(step -> names.add(step.getName()));
    self.getRemoteOutputSteps().forEach(remote -> names.add(remote.getTargetStep()));
    return new ArrayList<>(names);
  }

  Set<StepMeta> upstream() {
    return reach(this::previous);
  }

  Set<StepMeta> downstream() {
    return reach(transMeta::findNextSteps);
  }

  private Set<StepMeta> reach(Function<StepMeta, List<StepMeta>> hops) {
    Set<StepMeta> reached = new LinkedHashSet<>();
    Deque<StepMeta> open = new ArrayDeque<>(hops.apply(self));
    while (!open.isEmpty()) {
      StepMeta step = open.remove();
      if (reached.add(step)) {
        open.addAll(hops.apply(step));
      }
    }
    return reached;
  }

  Optional<List<SortKey>> upstreamSort() {
    List<StepMeta> previous = previous(self);
    if (previous.size() != 1 || !(previous.get(0).getStepMetaInterface() instanceof SortRowsMeta)) {
      return Optional.empty();
    }
    SortRowsMeta sort = (SortRowsMeta) previous.get(0).getStepMetaInterface();
    List<SortKey> keys = new ArrayList<>();
    for (int i = 0; i < sort.getFieldName().length; i++) {
      keys.add(
          new SortKey(
              Objects.toString(sort.getFieldName()[i], ""),
              sort.getAscending()[i],
              !sort.getCaseSensitive()[i]));
    }
    return Optional.of(keys);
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

  /** Kettle calls the master's part of a clustered run a slave transformation too. */
  private boolean runsOnSeveralServers() {
    return self.isClustered()
        || (transMeta.isSlaveTransformation()
            && !"Y".equals(transMeta.getVariable("Internal.Cluster.Master"))
            && !"1".equals(transMeta.getVariable("Internal.Cluster.Size")));
  }

  /**
   * Whether rows really reach the step's copies by this field. Between steps of one partition
   * schema they stay in their lane, whatever the field; and a step that deals rows out does so by
   * the field of the first step after it.
   */
  private boolean arrivesPartitioned(StepMeta step, String field) {
    for (StepMeta before : previous(step)) {
      boolean lane = before.isPartitioned() && schema(before).equals(schema(step));
      StepMeta decider = lane ? before : transMeta.findNextSteps(before).get(0);
      if (!partitionField(decider).filter(field::equalsIgnoreCase).isPresent()
          || (lane && !arrivesPartitioned(before, field))) {
        return false;
      }
    }
    return true;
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

  /** Kettle's own method fills a cache that is not safe while steps start side by side. */
  private List<StepMeta> previous(StepMeta step) {
    return transMeta.getSteps().stream()
        .filter(other -> transMeta.findNextSteps(other).contains(step))
        .collect(toList());
  }

  /** Hops that Kettle would serve wrongly, one text each. */
  List<String> faults(List<String> targets) {
    List<String> faults = new ArrayList<>();
    if (transMeta.getTransformationType() != TransMeta.TransformationType.Normal) {
      faults.add(Texts.get("hop.engine"));
    }
    // A socket that a failed server closes looks like the end of its rows. A partitioned step is
    // a filter, which commits nothing.
    if (!self.isPartitioned()
        && (hasRemoteInput(self) || upstream().stream().anyMatch(Neighbours::hasRemoteInput))) {
      faults.add(Texts.get("hop.remote"));
    }
    // Only one copy would get the rejected rows, and the others would get the good ones.
    errorTarget()
        .filter(target -> target.getCopies() > 1 && target.getCopies() != self.getCopies())
        .ifPresent(target -> faults.add(Texts.get("hop.error_copies", target.getName())));
    if (!targets.isEmpty() || errorTarget().isPresent()) {
      for (StepMeta next : transMeta.findNextSteps(self)) {
        if (next.isPartitioned() && !(self.isPartitioned() && schema(self).equals(schema(next)))) {
          faults.add(Texts.get("hop.partitioned", next.getName()));
        }
      }
    }
    return faults;
  }
}
