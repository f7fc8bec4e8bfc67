package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.CopyLine;
import org.ladle.database.Sql;
import org.ladle.incremental.Choices.OnChange;

/**
 * The source's keys: what is not among them is deleted, and what the target lacks is read. Those
 * that checksums find on both sides are left where they are.
 */
final class KeyScan {
  /** Past this many keys, it is cheaper to read everything than to list them. */
  private static final int MOST_LISTED = 1000;

  /** The same for keys of several fields, which a database tries one by one. */
  private static final int MOST_COMPOSITE = 50;

  private static final Column BEHIND = new Column("behind", ColumnType.INTEGER, false);

  final Stage keys;

  /** The keys of which all that the source has are in {@link #keys}. */
  final Suspects suspects;

  private final Load load;
  private final Snapshot snapshot;
  private final Source source;
  private final TargetRows target;
  private final String condition;

  /** Scans the keys for a run that reads the rows which meet a condition in any case. */
  KeyScan(Load load, Snapshot snapshot, TargetRows target, String condition) {
    this.load = load;
    this.snapshot = snapshot;
    this.source = snapshot.source;
    this.target = target;
    this.condition = condition;
    List<Slot> slots = new ArrayList<>(load.shape.keyInputs());
    slots.add(
        new Slot(
            BEHIND.name(),
            load.session.catalog().columnFor(BEHIND, false),
            Optional.of(BEHIND),
            Optional.empty(),
            OnChange.OMIT,
            Optional.empty()));
    // A key that the target cannot hold is not in it, so a bad one is only marked.
    keys = new Stage(load, "ladle_keys", slots, true);
    if (condition.equals(Source.ALL) || !Checksums.suitKeys(load, source, target)) {
      suspects = Suspects.ALL;
      copy(Source.ALL);
    } else {
      String behind = "(" + condition + ") IS NOT TRUE";
      copy(condition);
      suspects = compare(behind);
      copy(behind + " AND " + suspects.include(source.fields(load.shape.businessKeys())));
    }
    load.shape.keyLookups().forEach(lookup -> new LookupRun(load, lookup, keys).resolveKeys());
  }

  /** Compares the keys that the run does not read anyway, so that new ones make no difference. */
  private Suspects compare(String behind) {
    List<Column> atSource = source.fields(load.shape.businessKeys());
    List<Column> inTarget = Rows.of(load.shape.businessKeys());
    String sourceRows =
        load.plan.mirrorsTable()
            ? source.from(behind)
            : " FROM (SELECT DISTINCT "
                + Sql.list(atSource, Column::sql)
                + source.from(behind)
                + ") k WHERE true";
    KeyMatch match = new KeyMatch(load.session, keys.table, load.shape.keys);
    String targetRows =
        String.format(
            "%s AND NOT EXISTS (SELECT 1 FROM %s s WHERE %s)",
            target.living(), keys.table, match.slots("t", "s"));
    Suspects found =
        load.hashed(
            () ->
                Checksums.compare(
                    new Checksums.Side(snapshot.session, sourceRows, atSource, atSource),
                    new Checksums.Side(load.session, targetRows, inTarget, inTarget)));
    if (found.cleared > 0) {
      load.context.log(TEXT.get("run.same_keys", found.cleared));
    }
    return found;
  }

  private void copy(String which) {
    StageWriter writer = keys.writer();
    Intake intake = new Intake(load.shape, keys.read(), true, writer);
    List<Column> fields =
        keys.read().stream()
            .map(slot -> slot.field.get().equals(BEHIND) ? BEHIND : source.field(slot))
            .collect(toList());
    String behind = "CASE WHEN " + condition + " THEN 0 ELSE 1 END";
    Rows.copy(
        snapshot.session,
        fields,
        column -> column.equals(BEHIND) ? behind : column.sql(),
        source.from(which),
        intake::addLine);
    writer.finish();
  }

  /** The condition, widened to the older rows whose keys the target lacks. */
  String widen() {
    List<Slot> fields = load.shape.keyFields;
    KeyMatch match = new KeyMatch(load.session, keys.table, load.shape.keys);
    String known = target.matching(match, keys.table);
    String rows =
        String.format(
            " FROM %s s WHERE s.behind = 1 AND NOT EXISTS (SELECT 1 FROM %s t WHERE %s AND NOT t.gone AND NOT t.blank) LIMIT %s",
            keys.table, known, match.slots("t", "s"), MOST_LISTED + 1);
    List<List<@Nullable String>> lacking = new ArrayList<>();
    load.hashed(
        () ->
            Rows.copy(
                load.session,
                Rows.of(fields),
                column -> "s." + column.sql(),
                rows,
                line -> lacking.add(CopyLine.cells(line))));
    if (lacking.isEmpty()) {
      return condition;
    }
    if (lacking.size() > (fields.size() == 1 ? MOST_LISTED : MOST_COMPOSITE)
        || lacking.stream().anyMatch(key -> key.contains(null))
        || !fields.stream().allMatch(this::readsBack)) {
      return Source.ALL;
    }
    BiFunction<Slot, List<@Nullable String>, String> value =
        (slot, key) ->
            source.field(slot).type().literal(String.valueOf(key.get(fields.indexOf(slot))));
    String listed =
        fields.size() == 1
            ? source.field(fields.get(0)).sql()
                + " IN ("
                + Sql.list(lacking, key -> value.apply(fields.get(0), key))
                + ")"
            : Sql.any(
                lacking,
                key ->
                    Sql.all(
                        fields, slot -> source.field(slot).sql() + " = " + value.apply(slot, key)));
    return "(" + condition + " OR " + listed + ")";
  }

  /** Fails if steps between the Input and the loader have made a key that the source lacks. */
  void requireAll(Stage stage) {
    List<Slot> fields = load.shape.keyFields;
    KeyMatch match = new KeyMatch(load.session, keys.table, fields);
    String absent =
        String.format(
            " FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s k WHERE %s)",
            stage.good(), keys.table, match.slots("s", "k"));
    if (suspects.cleared > 0) {
      // Outside the suspects, the source's keys are the target's.
      absent +=
          String.format(
              " AND NOT EXISTS (SELECT 1%s AND NOT (%s) AND %s)",
              target.living(),
              suspects.include(Rows.of(load.shape.businessKeys())),
              new KeyMatch(load.session, stage.table, load.shape.keys).slots("t", "s"));
    }
    Optional<String> foreign = stage.first(load.shape.keyText("s"), absent);
    if (foreign.isPresent()) {
      throw new LadleException(TEXT.get("input.foreign_key", foreign.get()));
    }
  }

  /** Whether a staged key's text finds the source's row again. */
  private boolean readsBack(Slot key) {
    ColumnType type = source.field(key).type();
    Family family = type.family();
    return !family.isCalendar()
        && family != Family.FLOAT
        && family == key.column.type().family()
        && (family == Family.INTEGER || type.name().equals(key.column.type().name()));
  }
}
