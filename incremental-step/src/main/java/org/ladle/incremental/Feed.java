package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.row.RowLayout;
import org.ladle.core.step.RunContext;
import org.ladle.incremental.Choices.NullTimestamps;

/** The incoming hop. Its first row is taken early, since only that shows the true layout. */
final class Feed {
  private final RunContext context;
  private boolean started;
  private @Nullable Object @Nullable [] first;

  Feed(RunContext context) {
    this.context = context;
  }

  /** The layout of the rows, if there is a row. */
  Optional<RowLayout> layout() {
    if (!started) {
      started = true;
      first = context.take();
    }
    return first == null ? Optional.empty() : Optional.of(context.takenLayout());
  }

  /** Puts all rows into the stage. */
  void drain(Load load, Stage stage, Rejects rejects, Set<Long> movedSeconds) {
    StageWriter writer = stage.writer();
    Optional<RowLayout> layout = layout();
    if (layout.isPresent()) {
      if (!load.plan.incoming.matches(layout.get())) {
        throw new LadleException(TEXT.get("stream.other_layout", layout.get()));
      }
      Intake intake = new Intake(load.shape, stage.read(), stage.marks, writer);
      StreamCells cells = new StreamCells(load.plan, stage.read(), layout.get(), movedSeconds);
      KeyTally keys = KeyTally.of(load, stage);
      IntFunction<@Nullable Object> values = cells::plain;
      Progress progress = new Progress(context);
      for (Object[] row = first; row != null; row = context.take()) {
        rejects.keep(row);
        intake.addCells(cells.of(row));
        keys.add(values);
        progress.advance();
      }
      load.counts.read = intake.count();
      stage.keysProvedDistinct = keys.provesDistinct();
    }
    writer.finish();
    if (load.plan.nullTimestamps == NullTimestamps.FAIL && load.shape.timestamp.isPresent()) {
      Slot timestamp = load.shape.timestamp.get();
      Optional<String> key =
          load.session.text(
              "SELECT "
                  + load.shape.keyText("s")
                  + " FROM "
                  + stage.good()
                  + " s WHERE "
                  + timestamp.of("s")
                  + " IS NULL LIMIT 1");
      if (key.isPresent()) {
        throw new LadleException(TEXT.get("timestamp.null", key.get(), timestamp.label()));
      }
    }
  }
}
