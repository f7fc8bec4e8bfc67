package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/**
 * A temporary table of incoming rows in the target's types. Where bad rows do not end the run they
 * stay in it, numbered by {@code n} and marked by {@code bad_column} and {@code cause}: their keys
 * are present, and so are not deleted.
 */
final class Stage {
  /** The table of the stage for whole rows. */
  static final String ROWS = "ladle_stage";

  final String table;
  final List<Slot> slots;

  /** Whether bad rows are marked, rather than failing the run. */
  final boolean marks;

  /** Whether those who filled it have seen that no two rows have the same key. */
  boolean keysProvedDistinct;

  /** Whether keys have been given another spelling, which may have made two of them one. */
  boolean keysRewritten;

  private final Load load;

  Stage(Load load, String name, List<Slot> slots, boolean marks) {
    this.load = load;
    this.table = name;
    this.slots = slots;
    this.marks = marks;
    String columns =
        Sql.list(
            Slot.where(slots, slot -> !slot.isLookedUp()),
            slot ->
                slot.sql
                    + " "
                    + slot.column.definition()
                    + " NULL"
                    + slot.constant.map(value -> " DEFAULT " + Sql.literal(value)).orElse(""));
    List<Slot> keys =
        Slot.where(slots, slot -> load.shape.keys.contains(slot) && !slot.isLookedUp());
    load.sql.createTemporary(
        load.session, table, columns + ", n bigint, bad_column text, cause text", keys);
  }

  /** The stage for whole rows. */
  static Stage ofRows(Load load) {
    return new Stage(load, ROWS, load.shape.slots, load.plan.hasErrorHop);
  }

  StageWriter writer() {
    return load.sql.stageWriter(load, this);
  }

  /** The slots that incoming rows fill. */
  List<Slot> read() {
    return Slot.where(slots, slot -> slot.field.isPresent());
  }

  /** The columns of the lines that are copied in. */
  String copiedColumns() {
    return Slot.names(read()) + (marks ? ", n, bad_column, cause" : "");
  }

  /** The rows that are not marked. */
  String good() {
    return marks ? "(SELECT * FROM " + table + " WHERE cause IS NULL)" : table;
  }

  /** Of those, the newest of each key. */
  String newest() {
    return newest("true");
  }

  /** The same for the keys whose rows {@code s} meet a condition. */
  String newest(String condition) {
    return String.format(
        "(SELECT * FROM (SELECT s.*, row_number() OVER (PARTITION BY %s ORDER BY %s) AS age FROM %s s WHERE %s) s WHERE age = 1)",
        Slot.list(load.shape.keys, "s"),
        load.shape.ranking.newestFirst("s", load.shape.slots),
        good(),
        condition);
  }

  /** Temporary tables have no statistics until they are asked for. */
  void analyze() {
    load.sql.analyze(
        load.session,
        table,
        Slot.names(
            Slot.where(slots, slot -> load.shape.keys.contains(slot) && !slot.isLookedUp())));
  }

  /**
   * Marks the rows that some offenders stem from, or fails naming one.
   *
   * @param offenders FROM and WHERE for rows with this stage's slots, as {@code s}
   * @return how many were marked
   */
  long refuse(String offenders, String column, String cause) {
    return refuse(load.shape.keyFields, offenders, column, cause);
  }

  /** The same for offenders that are named by other slots than the key's fields. */
  long refuse(List<Slot> naming, String offenders, String column, String cause) {
    if (!marks) {
      Optional<String> key = first(Shape.named(naming, "s"), offenders);
      if (key.isPresent()) {
        throw badRow(key.get(), column, cause);
      }
      return 0;
    }
    Session session = load.session;
    String update =
        String.format(
            "UPDATE %s SET bad_column = %s, cause = %s WHERE cause IS NULL AND n IN (SELECT n FROM ladle_refused)",
            table, Encoding.literal(session, column), Encoding.literal(session, cause));
    return load.hashed(
        () ->
            load.sql.materialize(
                        session, "ladle_refused", "SELECT s.n" + offenders, Collections.emptyList())
                    == 0
                ? 0
                : session.update(update));
  }

  /** A text about one of some offenders, if there is one. */
  Optional<String> first(String text, String offenders) {
    return load.hashed(() -> load.session.text("SELECT " + text + offenders + " LIMIT 1"));
  }

  static LadleException badRow(String key, String column, String cause) {
    return new LadleException(TEXT.get("row.bad", key, column, cause));
  }
}
