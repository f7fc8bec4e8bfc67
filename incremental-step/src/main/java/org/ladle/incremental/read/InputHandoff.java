package org.ladle.incremental.read;

import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.ladle.core.StopSignal;
import org.ladle.core.StoppedException;
import org.ladle.core.step.RunContext;
import org.ladle.database.session.DatabaseException;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.stage.StagingTable;

/**
 * What an Input and its loader hand each other. The loader takes the lock, the watermark and the
 * snapshot, lends the snapshot to the Input, and keeps it until the Input has read all its rows.
 */
public final class InputHandoff {
  private static final long POLL_MILLIS = 100;

  /** The seconds to which the Input has had to move zone-less times. */
  final Set<Long> movedSeconds = ConcurrentHashMap.newKeySet();

  private final CompletableFuture<Consumer<BiConsumer<SourceReader, String>>> lent =
      new CompletableFuture<>();
  private final CompletableFuture<Boolean> read = new CompletableFuture<>();
  private volatile boolean abandoned;

  public static InputHandoff of(RunContext context, String loaderName) {
    return context.shared(
        InputHandoff.class.getName() + " " + loaderName, InputHandoff.class, InputHandoff::new);
  }

  /**
   * The loader lets the Input read the rows that meet a condition, stages those that come back, and
   * gives their number. The end of its input counts only once the Input has read everything.
   */
  long stage(
      TablePlan plan,
      SourceReader reader,
      String condition,
      IncomingHop hop,
      Destination to,
      StagingTable stage) {
    lent.complete(input -> input.accept(reader, condition));
    long rows = hop.drain(plan, to.work, stage, to.rejects, movedSeconds);
    await(read, reader.context);
    return rows;
  }

  /** The Input waits for the snapshot and reads from it. */
  void borrow(StopSignal stop, BiConsumer<SourceReader, String> input) {
    try {
      await(lent, stop).accept(input);
      read.complete(true);
    } catch (DatabaseException e) {
      if (abandoned) {
        throw new StoppedException();
      }
      throw e;
    } finally {
      read.cancel(false);
    }
  }

  /** The loader is about to close the snapshot, or will never take one. */
  public void abandon() {
    abandoned = true;
    lent.cancel(false);
  }

  private static <T> T await(Future<T> future, StopSignal stop) {
    while (true) {
      stop.throwIfStopped();
      try {
        return future.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillWaiting) {
        // Look at the stop signal again.
      } catch (ExecutionException | CancellationException otherStepFailed) {
        throw new StoppedException();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new StoppedException();
      }
    }
  }
}
