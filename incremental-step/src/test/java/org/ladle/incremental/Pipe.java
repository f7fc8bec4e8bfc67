package org.ladle.incremental;

import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.ladle.core.row.RowLayout;
import org.ladle.core.step.Execution;
import org.ladle.core.step.Steps;
import org.ladle.core.testing.MemoryHost;

/** An Input and a loader on two threads, with one step between them. */
final class Pipe {
  private static final Object[] END = {};

  private Pipe() {}

  /**
   * Runs both and gives the loader.
   *
   * @param between changes a row, or drops it by giving null
   */
  static MemoryHost run(MemoryHost input, MemoryHost loader, UnaryOperator<Object[]> between) {
    BlockingQueue<Object[]> hop = new LinkedBlockingQueue<>();
    input.downstreamPeers.add(loader.asPeer());
    loader.upstreamPeers.add(input.asPeer());
    loader.shared = input.shared;
    input.outlet = row -> Optional.ofNullable(between.apply(row)).ifPresent(hop::add);
    RowLayout layout = new InputStep().output(input, RowLayout.EMPTY, Optional.empty());
    loader.feed(layout, Stream.generate(() -> take(hop)).takeWhile(row -> row != END).iterator());
    Execution reading = Steps.plan(new InputStep(), input);
    Execution loading = Steps.plan(new LoaderStep(), loader);
    CompletableFuture<Void> read =
        CompletableFuture.runAsync(() -> reading.run(input), work -> new Thread(work).start())
            .whenComplete(
                (done, failure) -> {
                  loader.stopped = failure != null;
                  hop.add(END);
                });
    loading.run(loader);
    read.join();
    return loader;
  }

  private static Object[] take(BlockingQueue<Object[]> hop) {
    try {
      return hop.take();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
