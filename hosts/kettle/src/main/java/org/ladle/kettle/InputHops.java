package org.ladle.kettle;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.row.RowLayout;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.trans.step.BaseStep;

/**
 * The incoming rows of one step copy. Both ends of a hop share a lock, and contend for it less when
 * rows are taken in bursts. A burst holds only rows that were there already, so none waits for it
 * to fill.
 */
final class InputHops {
  private static final int BURST = 1024;

  private final BaseStep step;
  private final Queue<@Nullable Object[]> burst = new ArrayDeque<>();
  private final Set<RowMetaInterface> seenLayouts =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private @Nullable RowMetaInterface lastSeen;
  private Optional<RowLayout> layout = Optional.empty();

  InputHops(BaseStep step) {
    this.step = step;
  }

  /** The next row, or null once the input has ended, for whatever reason. */
  @Nullable Object @Nullable [] next() throws KettleException {
    if (burst.isEmpty()) {
      int wanted = Math.max(1, Math.min(BURST, step.rowsetInputSize()));
      boolean more = true;
      while (more && burst.size() < wanted) {
        more = fetch();
      }
    }
    return burst.poll();
  }

  /** The layout of the rows, once there has been one. */
  Optional<RowLayout> layout() {
    return layout;
  }

  /** The steps before this one would wait for ever on a full hop. */
  void discard() throws KettleException {
    burst.clear();
    boolean more = true;
    while (more && !step.isStopped()) {
      more = step.getRow() != null;
    }
  }

  @SuppressWarnings("ReferenceEquality") // Each hop keeps one layout object.
  private boolean fetch() throws KettleException {
    Object[] row = step.getRow();
    if (row == null) {
      return false;
    }
    if (step.getInputRowMeta() != lastSeen) {
      see(step.getInputRowMeta());
    }
    return burst.add(row);
  }

  private void see(RowMetaInterface fields) {
    if (lastSeen == null) {
      layout = Optional.of(Layouts.of(fields));
    } else if (seenLayouts.add(fields) && !Layouts.storedAlike(lastSeen, fields)) {
      throw new LadleException(Texts.get("hop.mixed", lastSeen, fields));
    }
    lastSeen = fields;
  }
}
