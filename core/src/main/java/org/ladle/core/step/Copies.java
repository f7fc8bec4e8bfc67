package org.ladle.core.step;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the host spreads a step's rows, over threads and over the servers of a cluster. */
public final class Copies {
  public static final Copies ONE = new Copies(false, null);

  /** Several copies, with rows dealt out in turn or copied to all. */
  public static final Copies UNPARTITIONED = new Copies(true, null);

  private final boolean several;
  private final @Nullable String partitionField;

  private Copies(boolean several, @Nullable String partitionField) {
    this.several = several;
    this.partitionField = partitionField;
  }

  /** Several copies, chosen by the host's hash of one field. */
  public static Copies partitionedOn(String field) {
    return new Copies(true, field);
  }

  public boolean several() {
    return several;
  }

  public Optional<String> partitionField() {
    return Optional.ofNullable(partitionField);
  }
}
