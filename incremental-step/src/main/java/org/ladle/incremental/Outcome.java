package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.Setting;
import org.ladle.database.TableName;

/** The result of one transaction, or of all the chunks of a run. */
final class Outcome {
  /** How the rows got into the target. */
  enum Strategy {
    MERGE,
    DIRECT,
    REBUILD,
    CHUNKS,
    DRY_RUN
  }

  static final RowLayout SUMMARY =
      new RowLayout(
              new Counts()
                  .named().keySet().stream()
                      .map(name -> Field.of(name, FieldType.INTEGER))
                      .collect(toList()))
          .plus(
              Field.of("watermark_from", FieldType.STRING),
              Field.of("watermark_to", FieldType.STRING),
              Field.of("strategy", FieldType.STRING),
              Field.of("seconds", FieldType.NUMBER));

  final Counts counts = new Counts();
  Strategy strategy = Strategy.MERGE;

  /** Where the run began to read; nothing for everything. */
  Optional<String> watermarkFrom = Optional.empty();

  /** Where the next run is to begin. */
  Optional<String> watermarkTo = Optional.empty();

  /** The last key of a chunk that is not the last one; else empty. */
  List<String> resumeKey = Collections.emptyList();

  /** Tells the transaction's row in the log of runs from all others. */
  final String token = UUID.randomUUID().toString();

  /** Whether the scope now holds no key that the source lacks. */
  boolean comparedAllKeys;

  /** The source's {@link OldRows} behind the next watermark, where the next run asks for them. */
  Optional<String> rowsBehind = Optional.empty();

  boolean sentRejects;
  boolean committing;

  private final long started = System.nanoTime();

  /** Takes in the run's next transaction. */
  void add(Outcome next) {
    counts.add(next.counts);
    strategy = next.strategy;
    watermarkFrom = next.watermarkFrom;
    watermarkTo = next.watermarkTo;
    resumeKey = next.resumeKey;
  }

  double seconds() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started) / 1000.0;
  }

  @Nullable Object[] summary() {
    List<@Nullable Object> row = new ArrayList<>(counts.named().values());
    row.add(watermarkFrom.orElse(null));
    row.add(watermarkTo.orElse(null));
    row.add(Setting.stored(strategy));
    row.add(seconds());
    return row.toArray();
  }

  String describe(TableName target) {
    Map<String, Long> named = counts.named();
    return TEXT.get(
        strategy == Strategy.DRY_RUN ? "run.would" : "run.done",
        target,
        counts.read,
        counts.inserted,
        counts.updated,
        named.get("unchanged"),
        counts.stale,
        counts.deleted,
        counts.rejected);
  }
}
