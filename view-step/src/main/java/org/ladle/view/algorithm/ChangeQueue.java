package org.ladle.view.algorithm;

import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** The changes that have arrived. It knows only which tables each touches: one bit for each. */
public final class ChangeQueue {
  private final Map<Integer, BitSet> changesByTable = new HashMap<>();
  private int last;

  /** Takes in the next change. */
  public void add(Collection<Integer> tables) {
    last++;
    tables.forEach(table -> changesOf(table).set(last));
  }

  /** The number of the newest change, or 0. */
  public int last() {
    return last;
  }

  /** Whether a change in {@code (after, upTo]} touches the table. */
  public boolean touches(int table, int after, int upTo) {
    int next = changesOf(table).nextSetBit(after + 1);
    return next >= 0 && next <= upTo;
  }

  boolean concerns(JoinGraph view, int change) {
    return view.aliases().stream().anyMatch(alias -> changesOf(view.table(alias)).get(change));
  }

  private BitSet changesOf(int table) {
    return changesByTable.computeIfAbsent(table, any -> new BitSet());
  }
}
