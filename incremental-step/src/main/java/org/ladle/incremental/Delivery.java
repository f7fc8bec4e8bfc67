package org.ladle.incremental;

import java.util.Optional;

/** The staged rows of one transaction, ready to be merged. */
final class Delivery {
  final TargetRows target;
  final Stage stage;

  /** The source's keys, where the stage may lack some. */
  final Optional<Stage> keys;

  /** The keys of which stage and keys together hold all that the source has, if there are any. */
  final Optional<Suspects> complete;

  Delivery(TargetRows target, Stage stage, Optional<Stage> keys, Optional<Suspects> complete) {
    this.target = target;
    this.stage = stage;
    this.keys = keys;
    this.complete = complete;
  }
}
