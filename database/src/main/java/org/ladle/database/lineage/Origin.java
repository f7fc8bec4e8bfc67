package org.ladle.database.lineage;

import java.util.Collections;
import java.util.List;

/**
 * Where a value comes from. Origins are told apart by identity, so a table that is read twice has
 * two for each column.
 */
final class Origin {
  /** A value that cannot be traced, and so follows from nothing. */
  static final Origin UNKNOWN = new Origin(false, Collections.emptyList());

  final boolean isComputed;

  /** What a computed value is computed from. */
  final List<Origin> operands;

  private Origin(boolean isComputed, List<Origin> operands) {
    this.isComputed = isComputed;
    this.operands = operands;
  }

  static Origin column() {
    return new Origin(false, Collections.emptyList());
  }

  static Origin computed(List<Origin> operands) {
    return new Origin(true, operands);
  }

  boolean isColumn() {
    return !isComputed && !equals(UNKNOWN);
  }
}
