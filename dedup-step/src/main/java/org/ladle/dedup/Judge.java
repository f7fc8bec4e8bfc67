package org.ladle.dedup;

import org.jspecify.annotations.Nullable;
import org.ladle.dedup.FilterSettings.Mode;
import org.ladle.dedup.Term.Role;

/** Decides on rows that come in their {@link Order}, each by the row before it. */
final class Judge {
  private final int timestampColumn;
  private final int keyColumns;
  private final int keepCount;
  private final Verdict tooOld;
  private final Verdict repeated;
  private final @Nullable OrderCheck check;
  private final DigitsCheck digits;

  private RowKey previous;
  private RowKey current;
  private long rows;

  /** How many distinct timestamps the current scope has shown. */
  private long rank;

  Judge(Order order, Mode mode, int keepCount, @Nullable OrderCheck check) {
    this.timestampColumn = order.sizeThrough(Role.SCOPE);
    this.keyColumns = order.sizeThrough(Role.MEMBER);
    this.keepCount = keepCount;
    this.check = check;
    this.digits = new DigitsCheck(order);
    boolean wholeDeliveries = mode != Mode.KEY && keyColumns == timestampColumn + 1;
    this.tooOld = mode == Mode.KEY ? Verdict.DUPLICATE : Verdict.STALE;
    this.repeated = wholeDeliveries ? Verdict.KEPT : Verdict.DUPLICATE;
    this.previous = new RowKey(order);
    this.current = new RowKey(order);
  }

  /** The key to fill for the next row, before {@link #decide}. */
  RowKey next() {
    RowKey spare = previous;
    previous = current;
    current = spare;
    return current;
  }

  Verdict decide() {
    int changed = -1;
    boolean below = false;
    if (++rows > 1) {
      int mismatch = current.mismatch(previous);
      changed = current.columnAt(mismatch);
      below = mismatch < current.length() && current.isBelow(previous, mismatch);
    }
    if (changed < timestampColumn) {
      rank = 1;
    } else if (changed == timestampColumn) {
      rank++;
    }
    if (changed >= keyColumns && rank <= keepCount) {
      digits.check(previous, current, changed);
    }
    if (check != null) {
      if (changed >= 0) {
        check.follow(previous, current, rows, changed, below);
      }
      check.note(current, rows, changed, rank <= keepCount);
    }
    if (rank > keepCount) {
      return tooOld;
    }
    return changed < keyColumns ? Verdict.KEPT : repeated;
  }
}
