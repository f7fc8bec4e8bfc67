package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.ladle.database.Column;
import org.ladle.database.Session;

/** Where a run begins, from the stored run and from what the target holds. */
final class Watermark {
  /** The lowest value to read; nothing for everything. */
  final OptionalLong from;

  /** The target's highest value, where the run begins at a watermark that the target holds. */
  final OptionalLong newest;

  /** The stored watermark, if it still speaks of this load and this target. */
  final Optional<String> stored;

  /** The last key of an unfinished load in chunks; else empty. */
  final List<String> resumeKey;

  /** Whether the target holds no row of this load. */
  final boolean firstLoad;

  Watermark(Load load, TargetRows rows, Snapshot snapshot) {
    RunLog log = new RunLog(load.session, load.plan);
    Optional<RunLog.Last> last = log.last();
    firstLoad = !load.session.holds("EXISTS (SELECT 1" + rows.own() + ")");
    Optional<RunLog.Last> valid =
        last.filter(run -> !firstLoad && run.signature.equals(load.plan.signature()));
    if (last.isPresent() && !valid.isPresent() && !firstLoad) {
      load.context.log(TEXT.get("watermark.changed"));
    }
    resumeKey = valid.map(run -> run.resumeKey).orElse(Collections.emptyList());
    stored = valid.flatMap(run -> run.watermark);
    Optional<Scale> scale = snapshot.source.scale();
    // Rows that another of Ladle's loads has written say nothing of what this one has read.
    boolean adopts = !last.isPresent() && !firstLoad && !log.hasAny();
    // A new column has to be filled in all rows.
    boolean widens = !rows.target.added.isEmpty();
    if (!scale.isPresent() || widens || !resumeKey.isEmpty() || !(stored.isPresent() || adopts)) {
      from = OptionalLong.empty();
      newest = OptionalLong.empty();
      return;
    }
    OptionalLong kept = scale.get().parse(stored.orElse(null));
    Optional<Slot> slot =
        load.plan
            .watermarkSlot()
            .filter(s -> s.column.type().family().isCalendar() == scale.get().isTime());
    newest =
        slot.isPresent()
            ? newest(
                load.session,
                Rows.of(Collections.singletonList(slot.get())).get(0),
                rows.own(),
                snapshot)
            : OptionalLong.empty();
    from = slot.isPresent() ? lower(kept, newest, snapshot) : kept;
  }

  /**
   * The highest value in the target that is not in the future, on the source's scale.
   *
   * @param rows FROM and WHERE for the rows to consider
   */
  static OptionalLong newest(Session target, Column column, String rows, Snapshot snapshot) {
    Scale own = new Scale(column.type(), snapshot.source.zone);
    String text =
        Rows.first(
                target,
                Collections.singletonList(column),
                c -> "max(" + c.sql() + ")",
                rows + " AND " + own.plausible(column.sql(), snapshot.now))
            .get(0);
    OptionalLong value = own.parse(text);
    return value.isPresent()
        ? OptionalLong.of(snapshot.source.scale().get().from(own, value.getAsLong()))
        : value;
  }

  /** The stored watermark, unless the target has lost rows or the look-back has been raised. */
  static OptionalLong lower(OptionalLong stored, OptionalLong newest, Snapshot snapshot) {
    if (!newest.isPresent()) {
      return newest;
    }
    boolean measured = !snapshot.source.lookBack.amount.isPresent();
    if (stored.isPresent() && measured && stored.getAsLong() <= newest.getAsLong()) {
      return stored;
    }
    long behind = newest.getAsLong() - snapshot.blindReach(snapshot.source.scale().get());
    return OptionalLong.of(Math.min(behind, stored.orElse(behind)));
  }

  static Optional<String> text(OptionalLong value, Source source) {
    return source
        .scale()
        .filter(any -> value.isPresent())
        .map(scale -> scale.format(value.getAsLong()));
  }
}
