package org.ladle.hop;

import java.util.List;
import org.apache.hop.core.gui.Point;
import org.apache.hop.metadata.api.IHopMetadataProvider;
import org.apache.hop.pipeline.PipelineHopMeta;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.transform.ITransformMeta;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.apache.hop.pipeline.transform.stream.IStream;
import org.apache.hop.ui.core.PropsUi;
import org.apache.hop.ui.hopgui.delegates.HopGuiUndoDelegate;
import org.ladle.core.step.SortKey;

/** Puts a Sort rows transform before a transform, in a way that the editor can undo. */
record SortTransform(
    PipelineMeta pipeline,
    TransformMeta transform,
    IHopMetadataProvider metadata,
    HopGuiUndoDelegate undo) {
  private static final int DISTANCE = 128;

  /** A Sort rows that feeds only this transform is changed; otherwise one is added. */
  void provide(List<SortKey> keys) {
    List<TransformMeta> previous = List.copyOf(pipeline.findPreviousTransforms(transform));
    if (previous.size() == 1
        && SortRows.is(previous.get(0))
        && pipeline.findNextTransforms(previous.get(0)).size() == 1) {
      TransformMeta sort = previous.get(0);
      ITransformMeta changed = SortRows.by(keys, sort.getTransform(), metadata);
      change(sort, () -> sort.setTransform(changed));
    } else {
      String name = pipeline.getAlternativeTransformName(SortRows.plugin().getName());
      var sort = new TransformMeta(name, SortRows.by(keys, null, metadata));
      place(sort, previous.isEmpty() ? transform : previous.get(0));
      pipeline.addTransform(sort);
      undo.addUndoNew(
          pipeline, new TransformMeta[] {sort}, new int[] {pipeline.indexOfTransform(sort)});
      previous.forEach(from -> redirect(from, sort));
      connect(sort, transform);
    }
    pipeline.clearCaches();
  }

  /** Half way along the hop, and below it where the two transforms stand close. */
  private void place(TransformMeta sort, TransformMeta previous) {
    Point from = previous.getLocation();
    Point to = transform.getLocation();
    boolean room = Math.abs(to.x - from.x) + Math.abs(to.y - from.y) >= 2 * DISTANCE;
    PropsUi.setLocation(
        sort, (from.x + to.x) / 2, (from.y + to.y) / 2 + (room ? 0 : DISTANCE * 3 / 4));
  }

  /** A target hop or an error hop stays one. */
  private void redirect(TransformMeta from, TransformMeta sort) {
    change(
        from,
        () -> {
          for (IStream stream : from.getTransform().getTransformIOMeta().getTargetStreams()) {
            if (transform.equals(stream.getTransformMeta())) {
              stream.setTransformMeta(sort);
              from.getTransform().handleStreamSelection(stream);
            }
          }
          if (from.isSendingErrorRowsToTransform(transform)) {
            from.getTransformErrorMeta().setTargetTransform(sort);
          }
        });
    joinUndo();
    PipelineHopMeta old = pipeline.findPipelineHop(from, transform);
    undo.addUndoDelete(
        pipeline, new PipelineHopMeta[] {old}, new int[] {pipeline.indexOfPipelineHop(old)});
    joinUndo();
    pipeline.removePipelineHop(old);
    connect(from, sort);
  }

  private void change(TransformMeta changed, Runnable change) {
    TransformMeta[] before = {(TransformMeta) changed.clone()};
    change.run();
    changed.setChanged();
    TransformMeta[] after = {(TransformMeta) changed.clone()};
    undo.addUndoChange(pipeline, before, after, new int[] {pipeline.indexOfTransform(changed)});
  }

  private void connect(TransformMeta from, TransformMeta to) {
    var hop = new PipelineHopMeta(from, to);
    pipeline.addPipelineHop(hop);
    undo.addUndoNew(
        pipeline, new PipelineHopMeta[] {hop}, new int[] {pipeline.indexOfPipelineHop(hop)});
    joinUndo();
  }

  /** Undoes the last change together with the one before. Hop drops its own argument for that. */
  private void joinUndo() {
    pipeline.viewThisUndo().setNextAlso(true);
  }
}
