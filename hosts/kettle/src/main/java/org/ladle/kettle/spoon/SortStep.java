package org.ladle.kettle.spoon;

import java.util.ArrayList;
import java.util.List;
import org.ladle.core.step.SortKey;
import org.ladle.kettle.Texts;
import org.pentaho.di.core.gui.Point;
import org.pentaho.di.trans.TransHopMeta;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.errorhandling.StreamInterface;
import org.pentaho.di.trans.steps.sort.SortRowsMeta;
import org.pentaho.di.ui.spoon.Spoon;

/** Puts a Sort rows step before a step, in a way that Spoon can undo. */
final class SortStep {
  private static final int DISTANCE = 128;

  private final Spoon spoon = Spoon.getInstance();
  private final TransMeta transMeta;
  private final StepMeta step;

  SortStep(TransMeta transMeta, StepMeta step) {
    this.transMeta = transMeta;
    this.step = step;
  }

  /** A Sort rows step that feeds only this step is changed; otherwise one is added. */
  void provide(List<SortKey> keys) {
    List<StepMeta> previous = new ArrayList<>(transMeta.findPreviousSteps(step));
    if (previous.size() == 1
        && previous.get(0).getStepMetaInterface() instanceof SortRowsMeta
        && transMeta.findNextSteps(previous.get(0)).size() == 1) {
      StepMeta sort = previous.get(0);
      Object[] before = {sort.clone()};
      sortBy(keys, (SortRowsMeta) sort.getStepMetaInterface());
      spoon.addUndoChange(
          transMeta,
          before,
          new Object[] {sort.clone()},
          new int[] {transMeta.indexOfStep(sort)},
          false);
    } else {
      insert(keys, previous);
    }
    spoon.refreshTree();
  }

  private void insert(List<SortKey> keys, List<StepMeta> previous) {
    SortRowsMeta settings = new SortRowsMeta();
    settings.setDefault();
    sortBy(keys, settings);
    StepMeta sort =
        new StepMeta(transMeta.getAlternativeStepname(Texts.get("dialog.sort_step")), settings);
    place(sort, previous);
    transMeta.addStep(sort);
    spoon.addUndoNew(
        transMeta, new StepMeta[] {sort}, new int[] {transMeta.indexOfStep(sort)}, false);
    for (StepMeta from : previous) {
      redirect(from, sort);
    }
    connect(sort, step);
  }

  private static void sortBy(List<SortKey> keys, SortRowsMeta sort) {
    sort.allocate(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      sort.getFieldName()[i] = keys.get(i).field();
      sort.getAscending()[i] = keys.get(i).ascending();
      sort.getCaseSensitive()[i] = !keys.get(i).ignoreCase();
    }
    sort.setChanged();
  }

  /** Half way along the hop, and below it where the two steps stand close. */
  private void place(StepMeta sort, List<StepMeta> previous) {
    Point to = step.getLocation();
    Point from = previous.isEmpty() ? to : previous.get(0).getLocation();
    boolean room = Math.abs(to.x - from.x) + Math.abs(to.y - from.y) >= 2 * DISTANCE;
    sort.setLocation((from.x + to.x) / 2, (from.y + to.y) / 2 + (room ? 0 : DISTANCE * 3 / 4));
    sort.setDraw(true);
  }

  /** A target hop or an error hop stays one. */
  private void redirect(StepMeta from, StepMeta sort) {
    Object[] before = {from.clone()};
    for (StreamInterface stream : from.getStepMetaInterface().getStepIOMeta().getTargetStreams()) {
      if (step.equals(stream.getStepMeta())) {
        stream.setStepMeta(sort);
        from.getStepMetaInterface().handleStreamSelection(stream);
      }
    }
    if (from.isSendingErrorRowsToStep(step)) {
      from.getStepErrorMeta().setTargetStep(sort);
    }
    spoon.addUndoChange(
        transMeta,
        before,
        new Object[] {from.clone()},
        new int[] {transMeta.indexOfStep(from)},
        true);
    TransHopMeta old = transMeta.findTransHop(from, step);
    int index = transMeta.indexOfTransHop(old);
    spoon.addUndoDelete(transMeta, new TransHopMeta[] {old}, new int[] {index}, true);
    transMeta.removeTransHop(index);
    connect(from, sort);
  }

  private void connect(StepMeta from, StepMeta to) {
    TransHopMeta hop = new TransHopMeta(from, to);
    transMeta.addTransHop(hop);
    spoon.addUndoNew(
        transMeta, new TransHopMeta[] {hop}, new int[] {transMeta.indexOfTransHop(hop)}, true);
  }
}
