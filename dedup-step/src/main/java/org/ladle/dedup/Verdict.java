package org.ladle.dedup;

import org.jspecify.annotations.Nullable;

/** What becomes of a row. */
enum Verdict {
  KEPT(null),
  /** Another row of its key is better, or as good and came first. */
  DUPLICATE("duplicate"),
  /** It belongs to an older delivery. */
  STALE("stale");

  /** The value of the reason field. It is a stored format. */
  final @Nullable String reason;

  Verdict(@Nullable String reason) {
    this.reason = reason;
  }
}
