package org.ladle.incremental;

import java.util.function.Consumer;

/** Puts COPY lines into a {@link Stage}, and marks or names the rows whose values do not fit. */
interface StageWriter extends Consumer<byte[]> {
  void finish();
}
