package org.ladle.incremental;

import static org.assertj.core.api.Assertions.catchThrowable;
import static org.ladle.incremental.LoaderTestBase.DELETING;
import static org.ladle.incremental.LoaderTestBase.T_LAYOUT;
import static org.ladle.incremental.LoaderTestBase.with;

import java.sql.Timestamp;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.ladle.core.step.Connector;
import org.ladle.core.testing.MemoryHost;
import org.ladle.database.TestPostgres;

/** The ways in which rows get from {@code src.t} into a target. Each sends other statements. */
enum Way {
  /** A first load, straight into the empty table. */
  DIRECT(DELETING),
  /** A first load in several transactions. */
  CHUNKS("chunk_rows=100"),
  TABLE(DELETING),
  COMPARE(DELETING, "detect=compare"),
  REBUILD(DELETING, "rebuild_percent=1"),
  /** All rows of the source, from another step. */
  STREAM(DELETING, "stream_is_complete=Y"),
  /** An Input and its loader. */
  INPUT(DELETING);

  private final String[] settings;

  Way(String... settings) {
    this.settings = settings;
  }

  boolean isFirstLoad() {
    return this == DIRECT || this == CHUNKS;
  }

  boolean isStreamed() {
    return this == STREAM || this == INPUT;
  }

  /** One run, ready to start. */
  final class Run {
    final MemoryHost loader;
    private final MemoryHost input;

    private Run(TestPostgres source, List<Connector> connections, String... more) {
      String[] all = with(settings, more);
      loader = isStreamed() ? LoaderTestBase.streamLoader(all) : LoaderTestBase.loader(all);
      input = LoaderTestBase.input(more);
      for (MemoryHost host : List.of(loader, input)) {
        host.connections.clear();
        host.connections.addAll(connections);
      }
      if (Way.this == STREAM) {
        loader.feed(T_LAYOUT, source.rows("TABLE t").stream().map(Way::parse).iterator());
      }
    }

    /** Runs it to its end, and gives what it has failed with. */
    Optional<Throwable> finish() {
      Throwable failure =
          catchThrowable(
              Way.this == INPUT
                  ? () -> Pipe.run(input, loader, UnaryOperator.identity())
                  : loader::run);
      // A host stops all steps when one has failed.
      input.stopped = true;
      return Optional.ofNullable(failure);
    }

    void succeed() {
      finish()
          .ifPresent(
              failure -> {
                throw new AssertionError(Way.this + " has failed", failure);
              });
    }

    void stop() {
      loader.stopped = true;
      input.stopped = true;
    }
  }

  Run run(TestPostgres source, List<Connector> connections, String... moreSettings) {
    return new Run(source, connections, moreSettings);
  }

  private static Object[] parse(String row) {
    String[] cells = row.split("\\|");
    return MemoryHost.row(Long.valueOf(cells[0]), cells[1], Timestamp.valueOf(cells[2]));
  }
}
