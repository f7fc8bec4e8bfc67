package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  private static final int MOST_LISTED = 10_000;

  private static final Column BEHIND_COLUMN = new Column("behind", ColumnType.BOOLEAN, false);
  private static final Slot BEHIND =
      new Slot(
          "behind",
          BEHIND_COLUMN,
          Optional.of(BEHIND_COLUMN),
          Optional.empty(),
          OnChange.OMIT,
          Optional.empty());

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
    slots.add(BEHIND);
    // A key that the target cannot hold is not in it, so a bad one is only marked.
    keys = new Stage(load, "ladle_keys", slots, true);
    StageWriter writer = new StageWriter(load, keys);
    Intake intake = new Intake(load.shape, keys.read(), true, writer);
    String select =
        Sql.list(
            keys.read(),
            slot -> slot.equals(BEHIND) ? "(" + condition + ") IS NOT TRUE" : field(slot).sql());
    snapshot.session.copyOut("SELECT " + select + source.from("true"), intake::addLine);
    writer.finish();
    load.shape.keyLookups().forEach(lookup -> new LookupRun(load, lookup, keys).resolveKeys());
  }

  /** The condition, widened to the older rows whose keys the target lacks. */
  String widen(String condition, TargetRows target) {
    List<Slot> fields = load.shape.keyFields;
    KeyMatch match = new KeyMatch(load.session, keys.table, load.shape.keys);
    String query =
        String.format(
            "SELECT %s FROM %s s WHERE s.behind AND NOT EXISTS (SELECT FROM %s t WHERE %s AND NOT t.gone AND NOT t.blank) LIMIT %s",
            Slot.list(fields, "s"),
            keys.table,
            target.all(),
            match.slots("t", "s"),
            MOST_LISTED + 1);
    List<List<@Nullable String>> lacking = new ArrayList<>();
    load.hashed(() -> load.session.copyOut(query, line -> lacking.add(CopyLine.cells(line))));
    if (lacking.isEmpty()) {
      return condition;
    }
    if (lacking.size() > MOST_LISTED
        || lacking.stream().anyMatch(key -> key.contains(null))
        || !fields.stream().allMatch(this::readsBack)) {
      return "true";
    }
    String values =
        Sql.list(
            lacking,
            key ->
                "("
                    + Sql.list(
                        fields,
                        slot -> field(slot).type().cast(Sql.literal(key.get(fields.indexOf(slot)))))
                    + ")");
    return "("
        + condition
        + " OR ("
        + Sql.list(fields, slot -> field(slot).sql())
        + ") IN (VALUES "
        + values
        + "))";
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
                        "SELECT %s FROM %s s WHERE NOT EXISTS (SELECT FROM %s k WHERE %s) LIMIT 1",
                        load.shape.keyText("s"), stage.good(), keys.table, match.slots("s", "k"))));
    if (foreign.isPresent()) {
      throw new LadleException(TEXT.get("input.foreign_key", foreign.get()));
    }
  }

  /** Whether a staged key's text finds the source's row again. */
  private boolean readsBack(Slot key) {
    ColumnType type = field(key).type();
    return type.name().equals(key.column.type().name())
        || (type.family() == Family.INTEGER && key.column.type().family() == Family.INTEGER);
  }

  private Column field(Slot slot) {
    return source.incoming.find(slot.label()).orElseThrow(IllegalStateException::new);
  }
}
