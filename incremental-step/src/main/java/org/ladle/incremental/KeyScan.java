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

/** All keys of the source: what is not among them is deleted, and what the target lacks is read. */
final class KeyScan {
  /** Past this many keys, it is cheaper to read everything than to list them. */
  private static final int MOST_LISTED = 1000;

  /** The same for keys of several fields, which a database tries one by one. */
  private static final int MOST_COMPOSITE = 50;

  private static final Column BEHIND = new Column("behind", ColumnType.INTEGER, false);

  final Stage keys;

  private final Load load;
  private final Source source;

  /**
   * @param condition that of the rows which the run reads anyway
   */
  KeyScan(Load load, Snapshot snapshot, String condition) {
    this.load = load;
    this.source = snapshot.source;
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
    StageWriter writer = keys.writer();
    Intake intake = new Intake(load.shape, keys.read(), true, writer);
    List<Column> fields =
        keys.read().stream()
            .map(slot -> slot.field.get().equals(BEHIND) ? BEHIND : field(slot))
            .collect(toList());
    String behind = "CASE WHEN " + condition + " THEN 0 ELSE 1 END";
    Rows.copy(
        snapshot.session,
        fields,
        column -> column.equals(BEHIND) ? behind : column.sql(),
        source.from(Source.ALL),
        intake::addLine);
    writer.finish();
    load.shape.keyLookups().forEach(lookup -> new LookupRun(load, lookup, keys).resolveKeys());
  }

  /** The condition, widened to the older rows whose keys the target lacks. */
  String widen(String condition, TargetRows target) {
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
        (slot, key) -> field(slot).type().literal(String.valueOf(key.get(fields.indexOf(slot))));
    String listed =
        fields.size() == 1
            ? field(fields.get(0)).sql()
                + " IN ("
                + Sql.list(lacking, key -> value.apply(fields.get(0), key))
                + ")"
            : Sql.any(
                lacking,
                key -> Sql.all(fields, slot -> field(slot).sql() + " = " + value.apply(slot, key)));
    return "(" + condition + " OR " + listed + ")";
  }

  /** Fails if steps between the Input and the loader have made a key that the source lacks. */
  void requireAll(Stage stage) {
    List<Slot> fields = load.shape.keyFields;
    KeyMatch match = new KeyMatch(load.session, keys.table, fields);
    Optional<String> foreign =
        load.hashed(
            () ->
                load.session.text(
                    String.format(
                        "SELECT %s FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s k WHERE %s) LIMIT 1",
                        load.shape.keyText("s"), stage.good(), keys.table, match.slots("s", "k"))));
    if (foreign.isPresent()) {
      throw new LadleException(TEXT.get("input.foreign_key", foreign.get()));
    }
  }

  /** Whether a staged key's text finds the source's row again. */
  private boolean readsBack(Slot key) {
    ColumnType type = field(key).type();
    Family family = type.family();
    return !family.isCalendar()
        && family != Family.FLOAT
        && family == key.column.type().family()
        && (family == Family.INTEGER || type.name().equals(key.column.type().name()));
  }

  private Column field(Slot slot) {
    return source.incoming.find(slot.label()).orElseThrow(IllegalStateException::new);
  }
}
