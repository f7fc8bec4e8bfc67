package org.ladle.incremental;

import java.util.Optional;

/** The staged rows of one transaction, ready to be merged. */
final class Delivery {
  final TargetRows target;
  final Stage stage;

  /** The source's keys, where the stage may lack some. */
  final Optional<Stage> keys;

  /** Whether stage and keys together hold every key that the source has. */
  final boolean complete;

  Delivery(TargetRows target, Stage stage, Optional<Stage> keys, boolean complete) {
    this.target = target;
    this.stage = stage;
    this.keys = keys;
    this.complete = complete;
  }
}
