package org.ladle.kettle;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.ladle.core.step.SortKey;
import org.ladle.host.Hops;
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
    return !previous(self).isEmpty() || !self.getRemoteInputSteps().isEmpty();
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
    return Hops.reach(self, this::previous);
  }

  Set<StepMeta> downstream() {
    return Hops.reach(self, transMeta::findNextSteps);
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

  /** Kettle's own method fills a cache that is not safe while steps start side by side. */
  List<StepMeta> previous(StepMeta step) {
    return transMeta.getSteps().stream()
        .filter(other -> transMeta.findNextSteps(other).contains(step))
        .collect(toList());
  }
}
