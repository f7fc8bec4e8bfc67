package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.ladle.database.Column;
import org.ladle.database.Sql;
import org.ladle.incremental.Choices.Deletes;

/** Reads a snapshot of the source into the stage, or straight into an empty target. */
final class Extraction {
  private final Load load;
  private final Plan plan;
  private final Outcome outcome;
  private final TargetRows target;
  private final Snapshot snapshot;
  private final Source source;
  private final Watermark watermark;

  Extraction(Load load, TargetRows target, Snapshot snapshot) {
    this.load = load;
    this.plan = load.plan;
    this.outcome = load.outcome;
    this.target = target;
    this.snapshot = snapshot;
    this.source = snapshot.source;
    this.watermark = new Watermark(load, target, snapshot);
    outcome.comparedAllKeys = watermark.firstLoad;
  }

  /**
   * The loader reads the rows itself.
   *
   * @param before the run so far
   * @return nothing where the rows are in the target already
   */
  Optional<Delivery> read(Outcome before, Rejects rejects) {
    boolean chunked = isChunked(before);
    String condition = chunked ? nextChunk(before) : advance();

    snapshot.requireTimestamps(condition, load.shape.keyFieldNames());
    if (!chunked
        && DirectLoad.suits(load, target)
        && new DirectLoad(load, target).run(new Transfer(load, snapshot, rows(condition)))) {
      return Optional.empty();
    }
    Sifting sifting =
        chunked
            ? Sifting.none(condition)
            : Sifting.of(load, snapshot, target, watermark, condition);
    Optional<KeyScan> scan =
        plan.deletes(Deletes.MISSING) && watermark.from.isPresent() && !chunked
            ? Optional.of(new KeyScan(load, snapshot, target, sifting.condition))
            : Optional.empty();
    String wanted = scan.map(KeyScan::widen).orElse(sifting.condition);
    if (plan.readsWholeKeys() && source.dialect.isPostgres()) {
      snapshot.session.set("enable_nestloop", "off");
    }
    Stage stage = new Transfer(load, snapshot, rows(wanted)).stage(rejects);
    if (chunked && watermark.firstLoad) {
      Deletions.requireRows(load, before.counts.read + load.counts.read > 0);
    }
    // A row that checksums have compared counts as read, unless it has been read after all.
    load.counts.read += wanted.equals(Source.ALL) ? 0 : sifting.suspects.cleared;
    Suspects suspects = scan.map(s -> s.suspects).orElse(sifting.suspects);
    return Optional.of(
        new Delivery(
            target,
            stage,
            scan.map(s -> s.keys),
            chunked ? Optional.empty() : Optional.of(suspects)));
  }

  private boolean isChunked(Outcome before) {
    boolean unfinished =
        watermark.firstLoad || !before.resumeKey.isEmpty() || !watermark.resumeKey.isEmpty();
    return unfinished && plan.chunkRows.isPresent() && !load.dry && !source.period.isPresent();
  }

  /** The Input reads the rows, and they come back over the hop. */
  Delivery lend(SharedRun shared, Feed feed, Rejects rejects) {
    String condition = advance();
    Optional<KeyScan> scan =
        plan.deletes(Deletes.MISSING)
            ? Optional.of(new KeyScan(load, snapshot, target, condition))
            : Optional.empty();
    Stage stage = Stage.ofRows(load);
    shared.lend(snapshot, scan.map(KeyScan::widen).orElse(condition));
    feed.drain(load, stage, rejects, shared.movedSeconds);
    shared.awaitRead(load.context);
    scan.ifPresent(s -> s.requireAll(stage));
    return new Delivery(
        target,
        stage,
        scan.map(s -> s.keys),
        Optional.of(scan.map(s -> s.suspects).orElse(Suspects.ALL)));
  }

  /** Notes where this run and the next begin, and gives the condition for this one's rows. */
  private String advance() {
    if (source.overrules()) {
      outcome.watermarkTo = watermark.stored.filter(any -> watermark.resumeKey.isEmpty());
      outcome.watermarkFrom = outcome.watermarkTo;
    } else {
      outcome.watermarkFrom = Watermark.text(watermark.from, source);
      OptionalLong next = snapshot.next(watermark.from, load.shape.keyFieldNames());
      outcome.watermarkTo = Watermark.text(next, source);
      outcome.rowsBehind = Watermark.rowsBehind(plan, snapshot, next);
    }
    String condition = snapshot.condition(watermark.from);
    load.context.log(
        TEXT.get(
            "run.reading",
            plan.streamed
                ? "SELECT *" + source.from(condition)
                : Rows.select(source.fields(load.shape.read()), Column::sql) + rows(condition)));
    return condition;
  }

  /** Rows change while later chunks are read, so all keep the watermark from before the first. */
  private String nextChunk(Outcome before) {
    List<String> after = before.resumeKey.isEmpty() ? watermark.resumeKey : before.resumeKey;
    if (after.isEmpty()) {
      advance();
    } else {
      outcome.watermarkTo = before.resumeKey.isEmpty() ? watermark.stored : before.watermarkTo;
    }
    Chunk chunk =
        new Chunk(snapshot, source.fields(load.shape.keyFields), after, plan.chunkRows.get());
    outcome.resumeKey = chunk.lastKey;
    outcome.strategy = Outcome.Strategy.CHUNKS;
    return chunk.condition;
  }

  /** FROM and WHERE for the rows that meet a condition, and the others of their keys if needed. */
  private String rows(String condition) {
    boolean partial = watermark.from.isPresent() || source.period.isPresent();
    if (!partial || !plan.readsWholeKeys()) {
      return source.from(condition);
    }
    List<Slot> keys = load.shape.keyFields;
    return String.format(
        " FROM (SELECT *%s) ladle_all WHERE EXISTS (SELECT 1 FROM (SELECT %s%s) ladle_new WHERE %s)",
        source.from(Source.ALL),
        Sql.list(keys, key -> key.field.get().sql() + " AS " + key.sql),
        source.from(condition),
        Sql.all(
            keys,
            key ->
                source.dialect.equalOrBothNull(
                    "ladle_new." + key.sql, "ladle_all." + key.field.get().sql())));
  }
}
