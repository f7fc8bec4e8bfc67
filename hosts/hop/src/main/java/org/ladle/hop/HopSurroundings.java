package org.ladle.hop;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hop.core.Const;
import org.apache.hop.core.database.DatabaseMeta;
import org.apache.hop.core.exception.HopException;
import org.apache.hop.core.variables.IVariables;
import org.apache.hop.metadata.api.IHopMetadataProvider;
import org.apache.hop.pipeline.ModPartitioner;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.transform.ITransform;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.ladle.core.LadleException;
import org.ladle.core.StopSignal;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.Settings;
import org.ladle.core.step.Connector;
import org.ladle.core.step.Copies;
import org.ladle.core.step.Peer;
import org.ladle.core.step.SortKey;
import org.ladle.core.step.Surroundings;

/**
 * A transform's place in its pipeline.
 *
 * @param variables the running transform, or the variables of an editor
 * @param incoming the incoming fields, or none where Hop cannot tell them
 */
record HopSurroundings(
    PipelineMeta pipeline,
    TransformMeta transform,
    IVariables variables,
    IHopMetadataProvider metadata,
    RowLayout incoming)
    implements Surroundings {

  @Override
  public String stepName() {
    return transform.getName();
  }

  @Override
  public Settings settings() {
    return ((LadleMeta) transform.getTransform()).settings(variables);
  }

  @Override
  public boolean hasInput() {
    return !before(transform).isEmpty();
  }

  @Override
  public Optional<RowLayout> input() {
    return Optional.of(incoming).filter(layout -> layout.size() > 0);
  }

  @Override
  public List<String> nextSteps() {
    return pipeline.findNextTransforms(transform).stream()
        .filter(next -> !transform.isSendingErrorRowsToTransform(next))
        .map(TransformMeta::getName)
        .toList();
  }

  @Override
  public boolean hasErrorHop() {
    return pipeline.findNextTransforms(transform).stream()
        .anyMatch(transform::isSendingErrorRowsToTransform);
  }

  @Override
  public List<Connector> connections() {
    try {
      return metadata.getSerializer(DatabaseMeta.class).listObjectNames().stream()
          .sorted()
          .<Connector>map(name -> new HopConnector(name, variables, metadata))
          .toList();
    } catch (HopException e) {
      throw new LadleException(LadleException.describe(e), e);
    }
  }

  @Override
  public Copies copies() {
    if (transform.getCopies(variables) <= 1) {
      return Copies.ONE;
    }
    return partitionField(transform)
        .filter(field -> before(transform).stream().allMatch(from -> dealsBy(from, field)))
        .map(Copies::partitionedOn)
        .orElse(Copies.UNPARTITIONED);
  }

  /**
   * Whether rows really arrive partitioned on this field. Hop deals nothing anew between transforms
   * of one schema, and otherwise deals by the partitioning of the sender's first hop.
   */
  private boolean dealsBy(TransformMeta from, String field) {
    TransformMeta dealer = sharesSchema(from) ? from : pipeline.findNextTransforms(from).get(0);
    return sharesSchema(dealer) && partitionField(dealer).equals(Optional.of(field));
  }

  private boolean sharesSchema(TransformMeta other) {
    return other.isPartitioned()
        && other
            .getTransformPartitioningMeta()
            .getPartitionSchema()
            .equals(transform.getTransformPartitioningMeta().getPartitionSchema());
  }

  private static Optional<String> partitionField(TransformMeta transform) {
    return transform.isPartitioned()
            && transform.getTransformPartitioningMeta().getPartitioner()
                instanceof ModPartitioner partitioner
        ? Optional.ofNullable(partitioner.getFieldName())
        : Optional.empty();
  }

  @Override
  public boolean isTransactional() {
    return variables instanceof ITransform running
        && running.getPipeline().getExtensionDataMap().get(Const.CONNECTION_GROUP) != null;
  }

  /** Another transform's bad settings do not count: this one's are to be reported with them. */
  @Override
  public StopSignal stop() {
    return variables instanceof ITransform running ? running::isStopped : StopSignal.NEVER;
  }

  @Override
  public List<Peer> downstreamPeers() {
    return peers(pipeline::findNextTransforms);
  }

  @Override
  public List<Peer> upstreamPeers() {
    return peers(this::before);
  }

  /** Sort rows is a plugin of its own in Hop, whose settings this one cannot see. */
  @Override
  public Optional<List<SortKey>> upstreamSort() {
    return Optional.empty();
  }

  /** Hop caches this answer in a plain map, and initialises its transforms side by side. */
  private List<TransformMeta> before(TransformMeta other) {
    synchronized (pipeline) {
      return List.copyOf(pipeline.findPreviousTransforms(other));
    }
  }

  private List<Peer> peers(Function<TransformMeta, List<TransformMeta>> neighbours) {
    Set<TransformMeta> reached = new LinkedHashSet<>();
    Deque<TransformMeta> open = new ArrayDeque<>(List.of(transform));
    while (!open.isEmpty()) {
      neighbours.apply(open.pop()).stream().filter(reached::add).forEach(open::add);
    }
    List<Peer> peers = new ArrayList<>();
    for (TransformMeta other : reached) {
      if (other.getTransform() instanceof LadleMeta meta) {
        peers.add(new Peer(meta.step().id(), other.getName(), meta.settings(variables)));
      }
    }
    return peers;
  }
}
