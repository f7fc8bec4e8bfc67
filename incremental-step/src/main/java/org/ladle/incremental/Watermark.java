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
    Optional<RunLog.Last> last = new RunLog(load.session, load.plan).last();
    firstLoad = !load.session.holds("EXISTS (SELECT 1" + rows.own() + ")");
    String signature = Signature.ofLoad(load.plan);
    Optional<RunLog.Last> valid = last.filter(run -> !firstLoad && run.signature.equals(signature));
    if (last.isPresent() && !valid.isPresent() && !firstLoad) {
      load.context.log(TEXT.get("watermark.changed"));
    }
    resumeKey = valid.map(run -> run.resumeKey).orElse(Collections.emptyList());
    stored = valid.flatMap(run -> run.watermark);

    Optional<Scale> scale = snapshot.source.scale();
    // A new column has to be filled in all rows.
    boolean widens = !rows.target.added.isEmpty();
    if (!scale.isPresent() || widens || !resumeKey.isEmpty() || !stored.isPresent()) {
      from = OptionalLong.empty();
      newest = OptionalLong.empty();
      return;
    }
    OptionalLong kept = scale.get().parse(stored.get());
    Optional<Column> column =
        load.plan
            .watermarkSlot()
            .filter(s -> s.column.type().family().isCalendar() == scale.get().isTime())
            .map(slot -> Rows.of(Collections.singletonList(slot)).get(0));
    newest =
        column.map(c -> newest(load.session, c, rows.own(), snapshot)).orElse(OptionalLong.empty());
    OptionalLong start = column.isPresent() ? lower(kept, newest, snapshot) : kept;
    boolean doubted =
        start.isPresent()
            && (hasLateRows(load.plan, snapshot, valid.get(), kept)
                || column
                    .filter(c -> lacksOldRows(load, rows, snapshot, c, start.getAsLong()))
                    .isPresent());
    if (doubted) {
      load.context.log(TEXT.get("watermark.doubted"));
    }
    from = doubted ? OptionalLong.empty() : start;
  }

  /** What the next run compares the source with, where old rows may arrive and make versions. */
  static Optional<String> rowsBehind(Plan plan, Snapshot snapshot, OptionalLong watermark) {
    boolean byTimestamp =
        snapshot.source.watermark.equals(
            plan.shape.timestamp.flatMap(slot -> snapshot.source.incoming.find(slot.label())));
    return watermark.isPresent() && plan.placesLateVersions() && byTimestamp
        ? Optional.of(OldRows.ofSource(snapshot, watermark.getAsLong()).stored())
        : Optional.empty();
  }

  private static boolean hasLateRows(
      Plan plan, Snapshot snapshot, RunLog.Last last, OptionalLong watermark) {
    return !rowsBehind(plan, snapshot, watermark).equals(last.rowsBehind);
  }

  /** Whether the target holds none of a table's old rows, as after TRUNCATE and one INSERT. */
  private static boolean lacksOldRows(
      Load load, TargetRows rows, Snapshot snapshot, Column column, long start) {
    Plan plan = load.plan;
    String behind = OldRows.isBehind(column, snapshot.source, start);
    return plan.isKeyed
        && plan.scenario.inserts()
        && !plan.shape.marker.isPresent()
        && !load.session.holds("EXISTS (SELECT 1" + rows.own() + " AND " + behind + ")")
        && OldRows.ofSource(snapshot, start).count > 0;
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
    return OldRows.onScaleOf(snapshot.source, own, text);
  }

  /** The stored watermark, unless the target has lost rows or the look-back has been raised. */
  private static OptionalLong lower(OptionalLong stored, OptionalLong newest, Snapshot snapshot) {
    if (!newest.isPresent()) {
      return newest;
    }
    boolean measured = !snapshot.source.lookBack.amount.isPresent();
    if (stored.isPresent() && measured && stored.getAsLong() <= newest.getAsLong()) {
      return stored;
    }
    long behind = snapshot.behind(newest.getAsLong());
    return OptionalLong.of(Math.min(behind, stored.orElse(behind)));
  }

  static Optional<String> text(OptionalLong value, Source source) {
    return source
        .scale()
        .filter(any -> value.isPresent())
        .map(scale -> scale.format(value.getAsLong()));
  }
}
