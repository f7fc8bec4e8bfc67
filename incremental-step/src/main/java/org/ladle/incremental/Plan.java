package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.CHUNK_ROWS;
import static org.ladle.incremental.LoadSettings.DETECT;
import static org.ladle.incremental.LoadSettings.DRY_RUN;
import static org.ladle.incremental.LoadSettings.LOCK_TIMEOUT_SECONDS;
import static org.ladle.incremental.LoadSettings.NULL_ROW_KEY;
import static org.ladle.incremental.LoadSettings.NULL_TIMESTAMPS;
import static org.ladle.incremental.LoadSettings.ON_REFERENCED_DELETE;
import static org.ladle.incremental.LoadSettings.OUTPUT;
import static org.ladle.incremental.LoadSettings.REBUILD_PERCENT;
import static org.ladle.incremental.LoadSettings.SCENARIO;

import java.time.ZoneId;
import java.util.Optional;
import org.ladle.core.setting.Settings;
import org.ladle.core.step.RunContext;
import org.ladle.core.step.Surroundings;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.incremental.Choices.Deletes;
import org.ladle.incremental.Choices.Detect;
import org.ladle.incremental.Choices.NullTimestamps;
import org.ladle.incremental.Choices.OnReferencedDelete;
import org.ladle.incremental.Choices.Output;
import org.ladle.incremental.Choices.Scenario;

/** A load whose settings have been checked against its source and its target. */
final class Plan {
  final String flowName;
  final String stepName;

  /** What people would call the source. */
  final String sourceName;

  final Incoming incoming;

  /** The table or query: the loader's own, or that of the Input that shares the run. */
  final Optional<Source> source;

  /** Whether the rows come over the incoming hop. */
  final boolean streamed;

  /** Whether the key is a unique key of the table that the rows come from, which is the truth. */
  final boolean isKeyed;

  final Spellings spellings;
  final Target target;
  final Shape shape;
  final Managed managed;

  /** Nothing where this run deletes nothing: by its scenario, or because it reloads a period. */
  final Optional<DeletePlan> deletes;

  final Scenario scenario;
  final Detect detect;
  final NullTimestamps nullTimestamps;
  final Output output;
  final String nullRowKey;
  final boolean keepsNullRow;
  final boolean hasErrorHop;
  private final boolean dryRun;
  final Optional<Integer> chunkRows;
  final Optional<Integer> rebuildPercent;
  final int lockTimeoutSeconds;

  Plan(
      Surroundings surroundings,
      Incoming incoming,
      Optional<Source> source,
      Target target,
      Shape shape,
      Managed managed,
      Optional<DeletePlan> deletes,
      Spellings spellings) {
    Settings settings = surroundings.settings();
    this.flowName = surroundings.flowName();
    this.stepName = surroundings.stepName();
    this.spellings = spellings;
    this.incoming = incoming;
    this.source = source;
    this.target = target;
    this.shape = shape;
    this.managed = managed;
    this.deletes = deletes.filter(any -> !source.flatMap(s -> s.period).isPresent());
    streamed = !LoadSettings.reads(settings);
    sourceName = source.map(Plan::describe).orElse(flowName);
    isKeyed =
        !spellings.isFiltered(shape.keyFields)
            && incoming.isKeyOfItsTable(shape.keyFieldNames(), shape.timestamp.map(Slot::label));
    scenario = settings.get(SCENARIO);
    detect = settings.get(DETECT);
    nullTimestamps = settings.get(NULL_TIMESTAMPS);
    output = settings.get(OUTPUT);
    nullRowKey = settings.get(NULL_ROW_KEY);
    keepsNullRow = settings.get(ON_REFERENCED_DELETE) == OnReferencedDelete.NULL_ROW;
    hasErrorHop = surroundings.hasErrorHop();
    dryRun = settings.get(DRY_RUN);
    chunkRows = settings.find(CHUNK_ROWS);
    rebuildPercent = settings.find(REBUILD_PERCENT);
    lockTimeoutSeconds = settings.get(LOCK_TIMEOUT_SECONDS);
  }

  private static String describe(Source source) {
    return source.connector.name()
        + ": "
        + source
            .incoming
            .table
            .map(table -> table.name().toString())
            .orElseGet(() -> ("SELECT *" + source.from(Source.ALL)).replaceAll("\\s+", " "));
  }

  /** Whether this run only counts. */
  boolean isDry(RunContext context) {
    return dryRun || context.isPreview();
  }

  boolean deletes(Deletes kind) {
    return deletes.filter(plan -> plan.kind == kind).isPresent();
  }

  /** Whether the source is a table that has one row per key. */
  boolean mirrorsTable() {
    return isKeyed
        && incoming.table.filter(table -> table.isUnique(shape.keyFieldNames())).isPresent();
  }

  /** Whether an incoming row replaces the target's even with a lower timestamp. */
  boolean sourceWins() {
    return detect == Detect.COMPARE || isKeyed || source.filter(Source::overrules).isPresent();
  }

  /** Whether a row that is older than its key's last version can take its place in the history. */
  boolean placesLateVersions() {
    return managed.versions.isPresent()
        && !isKeyed
        && shape
            .timestamp
            .filter(slot -> slot.column.type().family().isCalendar() && slot.onChange.follows())
            .isPresent();
  }

  /** Whether no two staged rows can have the same key. */
  boolean hasDistinctKeys() {
    return readsEachRowOnce() && shape.businessKeys().stream().allMatch(Plan::staysDistinct);
  }

  /** Whether it reads a table of one row per key itself, and at one moment. */
  boolean readsEachRowOnce() {
    return !streamed
        && mirrorsTable()
        && source.filter(s -> s.dialect.readsOneSnapshot()).isPresent();
  }

  /** Whether values that a unique index tells apart at the source differ in the target too. */
  private static boolean staysDistinct(Slot key) {
    ColumnType type = key.column.type();
    boolean plainEquality = type.isBuiltIn() && key.column.definition().equals(type.sql());
    return plainEquality
        && key.field
            .filter(
                f ->
                    f.isNotNull()
                        && (f.type().name().equals(type.name())
                            || f.type().family() == Family.INTEGER))
            .isPresent();
  }

  /**
   * Whether all rows of a key must be read as soon as one is: the target alone cannot show that a
   * row which an earlier run has read beats the new one.
   */
  boolean readsWholeKeys() {
    if (streamed || mirrorsTable() || !source.isPresent()) {
      return false;
    }
    Optional<Column> watermark = source.get().watermark;
    boolean byTimestamp = watermark.equals(shape.timestamp.flatMap(slot -> slot.field));
    return source.get().period.isPresent()
        || shape.marker.isPresent()
        || (!byTimestamp && !shape.ranking.isStoredUpTo(watermark));
  }

  /** The zone for the target's session: the source's, where times move between the two. */
  ZoneId zone() {
    boolean crosses =
        managed.versions.isPresent() || shape.slots.stream().anyMatch(Slot::crossesZones);
    return source.filter(any -> crosses).map(s -> s.zone).orElse(target.zone);
  }

  /** The loaded slot of the field that the source is read by. */
  Optional<Slot> watermarkSlot() {
    Optional<Column> field = source.flatMap(s -> s.watermark).flatMap(c -> incoming.find(c.name()));
    return shape.loaded().stream()
        .filter(
            slot ->
                field.isPresent() && slot.field.equals(field) && Scale.suits(slot.column.type()))
        .findAny();
  }
}
