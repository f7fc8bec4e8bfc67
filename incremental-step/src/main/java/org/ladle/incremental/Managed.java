package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.CURRENT_COLUMN;
import static org.ladle.incremental.LoadSettings.DELETED_COLUMN;
import static org.ladle.incremental.LoadSettings.HISTORY;
import static org.ladle.incremental.LoadSettings.SOURCE_ID;
import static org.ladle.incremental.LoadSettings.SOURCE_ID_COLUMN;
import static org.ladle.incremental.LoadSettings.SURROGATE_COLUMN;
import static org.ladle.incremental.LoadSettings.SURROGATE_SEQUENCE;
import static org.ladle.incremental.LoadSettings.TEXT;
import static org.ladle.incremental.LoadSettings.VALID_FROM_COLUMN;
import static org.ladle.incremental.LoadSettings.VALID_FROM_OPEN;
import static org.ladle.incremental.LoadSettings.VALID_TO_COLUMN;
import static org.ladle.incremental.LoadSettings.VALID_TO_OPEN;
import static org.ladle.incremental.LoadSettings.VERSION_COLUMN;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.ladle.core.setting.Problems;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.Settings;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.incremental.Choices.History;

/** The target's columns that the loader fills by itself. */
final class Managed {
  final Optional<Column> surrogate;

  /** The sequence that numbers the surrogate column, as SQL would name it. */
  final Optional<String> sequence;

  final Optional<Column> sourceId;
  final Optional<Column> deleted;
  final Optional<Versions> versions;

  private final Settings settings;
  private final Problems problems;
  private final TargetDraft target;

  /**
   * Takes its columns from the target.
   *
   * @param timeType the type for new columns that bound a version
   */
  Managed(Inspection inspection, TargetDraft target, ColumnType timeType) {
    this.settings = inspection.surroundings.settings();
    this.problems = inspection.problems;
    this.target = target;
    surrogate = take(SURROGATE_COLUMN, ColumnType.BIGINT, true, "any", family -> true);
    sequence = settings.find(SURROGATE_SEQUENCE);
    sourceId = take(SOURCE_ID_COLUMN, ColumnType.TEXT, false, "any", family -> true);
    deleted =
        take(
            DELETED_COLUMN,
            ColumnType.BOOLEAN,
            false,
            "boolean, integer, timestamp",
            f -> f == Family.BOOLEAN || f.isNumber() || f.isCalendar());
    versions = settings.get(HISTORY) == History.TYPE2 ? versions(timeType) : Optional.empty();
  }

  /** Checks what depends on the database's own reading of a value. */
  void check(Inspection inspection) {
    Session session = target.session;
    if (sourceId.isPresent() && settings.has(SOURCE_ID)) {
      String id = settings.get(SOURCE_ID);
      inspection.accepts(
          session, SOURCE_ID, () -> session.execute("SELECT " + sourceId.get().type().literal(id)));
    }
    if (sequence.isPresent() && !target.grows()) {
      inspection.accepts(
          session,
          SURROGATE_SEQUENCE,
          () -> session.execute("SELECT " + Sql.literal(sequence.get()) + "::regclass"));
    }
    Optional<Column> present = surrogate.flatMap(column -> target.existing(column.name()));
    if (!sequence.isPresent()
        && present.filter(c -> c.origin() == Column.Default.NONE).isPresent()) {
      problems.add(SURROGATE_COLUMN, TEXT.get("surrogate.no_default", present.get().name()));
    }
    if (deleted.filter(c -> c.isNotNull() && c.type().family().isCalendar()).isPresent()) {
      problems.add(DELETED_COLUMN, TEXT.get("deleted.not_null", deleted.get().name()));
    }
    if (versions.isPresent()) {
      Versions history = versions.get();
      if (session.holds(history.start() + " >= " + history.end())) {
        problems.add(VALID_TO_OPEN, TEXT.get("history.ends"));
      }
      requireAgreement(VALID_FROM_OPEN, history.from, Optional.of(history.ends.start));
      requireAgreement(VALID_TO_OPEN, history.to, history.ends.end);
    }
  }

  /** A value that the user has set must be the table's own, give or take a day for zones. */
  private void requireAgreement(Setting<String> setting, Column column, Optional<String> used) {
    String set = settings.get(setting);
    if (!set.equals(setting.defaultText())
        && !target.session.holds(
            String.format(
                "%1$s BETWEEN %2$s - interval '1 day' AND %2$s + interval '1 day'",
                used.map(column.type()::literal).orElse("NULL"), column.type().literal(set)))) {
      problems.add(setting, TEXT.get("history.other_end", set, target.name, used.orElse("NULL")));
    }
  }

  /** Whether a column tells the versions of a key apart. */
  boolean numbersVersions(String column) {
    return versions
        .filter(v -> v.columns().stream().anyMatch(c -> c.name().equals(column)))
        .isPresent();
  }

  /** Whether the row of this alias is soft-deleted. */
  String isDeleted(String alias) {
    return deleted
        .map(
            c ->
                "("
                    + alias
                    + "."
                    + c.sql()
                    + (isFlag(c) ? " <> " + c.type().literal("0") + ") IS TRUE" : " IS NOT NULL)"))
        .orElse("false");
  }

  /** The value for the deleted column, if there is one. */
  Map<Column, String> deletion(boolean gone) {
    Map<Column, String> values = new LinkedHashMap<>();
    deleted.ifPresent(
        c ->
            values.put(
                c,
                isFlag(c)
                    ? c.type().literal(gone ? "1" : "0")
                    : gone ? now(c.type()) : c.type().cast("NULL")));
    return values;
  }

  private static String now(ColumnType type) {
    return type.family() == Family.DATE
        ? "current_date"
        : "current_timestamp(" + type.scale().orElse(0) + ")";
  }

  /** What a new row gets besides its fields and its version. */
  Map<Column, String> ofNewRow() {
    Map<Column, String> values = deletion(false);
    sequence.ifPresent(name -> surrogate.ifPresent(column -> values.put(column, nextValue(name))));
    return values;
  }

  static String nextValue(String sequence) {
    return "nextval(" + Sql.literal(sequence) + ")";
  }

  private static boolean isFlag(Column column) {
    return !column.type().family().isCalendar();
  }

  private Optional<Versions> versions(ColumnType timeType) {
    Predicate<Family> isTime = f -> f == Family.TIMESTAMP || f == Family.TIMESTAMPTZ;
    Optional<Column> from = take(VALID_FROM_COLUMN, timeType, true, "timestamp", isTime);
    Optional<Column> to = take(VALID_TO_COLUMN, timeType, true, "timestamp", isTime);
    Optional<Column> version =
        take(VERSION_COLUMN, ColumnType.INTEGER, true, "integer", Family::isNumber);
    Optional<Column> current =
        take(
            CURRENT_COLUMN,
            ColumnType.BOOLEAN,
            true,
            "boolean, char(1), integer",
            f -> f == Family.BOOLEAN || f == Family.TEXT || f.isNumber());
    if (!from.isPresent() || !to.isPresent()) {
      return Optional.empty();
    }
    if (!from.get().type().sql().equals(to.get().type().sql())) {
      problems.add(
          VALID_TO_COLUMN,
          TEXT.get("column.type", to.get().name(), to.get().type(), from.get().type()));
    }
    OpenEnds set =
        new OpenEnds(settings.get(VALID_FROM_OPEN), Optional.of(settings.get(VALID_TO_OPEN)));
    boolean filled =
        Stream.of(from, to).allMatch(column -> target.existing(column.get().name()).isPresent());
    OpenEnds ends = filled ? set.orThoseOf(target.session, target.name, from.get(), to.get()) : set;
    return Optional.of(new Versions(from.get(), to.get(), version, current, ends));
  }

  private Optional<Column> take(
      Setting<String> setting,
      ColumnType type,
      boolean notNull,
      String legal,
      Predicate<Family> suits) {
    Optional<Column> column =
        settings
            .find(setting)
            .flatMap(name -> target.take(new Column(name, type, notNull), false, setting));
    if (column.isPresent() && !suits.test(column.get().type().family())) {
      problems.add(
          setting, TEXT.get("column.type", column.get().name(), column.get().type(), legal));
      return Optional.empty();
    }
    return column;
  }
}
