package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.CURRENT_COLUMN;
import static org.ladle.incremental.LoadSettings.VALID_FROM_COLUMN;
import static org.ladle.incremental.LoadSettings.VALID_FROM_OPEN;
import static org.ladle.incremental.LoadSettings.VALID_TO_COLUMN;
import static org.ladle.incremental.LoadSettings.VALID_TO_OPEN;
import static org.ladle.incremental.LoadSettings.VERSION_COLUMN;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.ladle.core.setting.Setting;
import org.ladle.database.Column;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Session;
import org.ladle.database.Table;

/** The columns by which a table with history tells when each version held. */
final class Versions {
  /** The latest timestamp that is believed. A row with a later one counts from the run's time. */
  static final String LATEST = "statement_timestamp() + interval '1 day'";

  final Column from;
  final Column to;
  final Optional<Column> number;
  final Optional<Column> current;

  final OpenEnds ends;

  Versions(
      Column from, Column to, Optional<Column> number, Optional<Column> current, OpenEnds ends) {
    this.from = from;
    this.to = to;
    this.number = number;
    this.current = current;
    this.ends = ends;
  }

  /** A dimension's history: as its own load has noted it, else by Ladle's or Kettle's names. */
  static Optional<Versions> of(Session session, Table table, TableNotes notes) {
    Optional<Column> from = column(table, notes, VALID_FROM_COLUMN, "valid_from", "date_from");
    Optional<Column> to = column(table, notes, VALID_TO_COLUMN, "valid_to", "date_to");
    if (!from.isPresent() || !to.isPresent()) {
      return Optional.empty();
    }
    String end = notes.get(VALID_TO_OPEN.name()).orElse(VALID_TO_OPEN.defaultText());
    OpenEnds noted =
        new OpenEnds(
            notes.get(VALID_FROM_OPEN.name()).orElse(VALID_FROM_OPEN.defaultText()),
            Optional.of(end).filter(text -> !text.isEmpty()));
    boolean dated =
        from.get().type().family().isCalendar() && to.get().type().family().isCalendar();
    return Optional.of(
        new Versions(
            from.get(),
            to.get(),
            column(table, notes, VERSION_COLUMN, "version"),
            column(table, notes, CURRENT_COLUMN),
            dated ? noted.orThoseOf(session, table.name(), from.get(), to.get()) : noted));
  }

  private static Optional<Column> column(
      Table table, TableNotes notes, Setting<String> setting, String... usual) {
    Stream<String> names =
        notes.describesLoad() ? Stream.of(notes.get(setting.name()).orElse("")) : Stream.of(usual);
    return names.map(table::column).filter(Optional::isPresent).map(Optional::get).findFirst();
  }

  /** What {@link #of} reads back. */
  Map<String, String> notes() {
    Map<String, String> notes = new LinkedHashMap<>();
    notes.put(VALID_FROM_COLUMN.name(), from.name());
    notes.put(VALID_TO_COLUMN.name(), to.name());
    number.ifPresent(column -> notes.put(VERSION_COLUMN.name(), column.name()));
    current.ifPresent(column -> notes.put(CURRENT_COLUMN.name(), column.name()));
    notes.put(VALID_FROM_OPEN.name(), ends.start);
    notes.put(VALID_TO_OPEN.name(), ends.end.orElse(""));
    return notes;
  }

  List<Column> columns() {
    List<Column> columns = new ArrayList<>(Arrays.asList(from, to));
    number.ifPresent(columns::add);
    current.ifPresent(columns::add);
    return columns;
  }

  /** Where the first version of a key begins. */
  String start() {
    return from.type().literal(ends.start);
  }

  /** Where a version ends that has not ended. */
  String end() {
    return ends.end.map(to.type()::literal).orElse(to.type().cast("NULL"));
  }

  /** Whether a version with this end still holds. A day's slack covers other zones and tools. */
  String isOpen(String validTo) {
    return String.format(
        "coalesce(%s >= least(%s - interval '1 day', %s), true)",
        validTo, end(), to.type().cast(OpenEnds.HORIZON));
  }

  /** Whether a version with this start holds since ever, with the same slack. */
  String isFirst(String validFrom) {
    return "coalesce(" + validFrom + " <= " + start() + " + interval '1 day', true)";
  }

  /** The shortest interval that the columns can hold. */
  String unit() {
    return "interval '" + BigInteger.TEN.pow(6 - from.type().scale().orElse(6)) + " microseconds'";
  }

  /** The columns' values for a version. */
  Map<Column, String> values(String validFrom, String validTo, String version) {
    Map<Column, String> values = ending(validTo);
    values.put(from, validFrom);
    number.ifPresent(column -> values.put(column, version));
    return values;
  }

  /** The values that change when a version gets its end. */
  Map<Column, String> ending(String validTo) {
    Map<Column, String> values = new LinkedHashMap<>();
    values.put(to, validTo);
    current.ifPresent(
        column ->
            values.put(
                column, flag(column.type().family(), validTo + " IS NOT DISTINCT FROM " + end())));
    return values;
  }

  private static String flag(Family family, String condition) {
    if (family == Family.TEXT) {
      return "CASE WHEN " + condition + " THEN 'Y' ELSE 'N' END";
    }
    return "(" + condition + ")" + (family == Family.BOOLEAN ? "" : "::int");
  }
}
