package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.ALLOW_ROW_SECURITY;
import static org.ladle.incremental.LoadSettings.DETECT;
import static org.ladle.incremental.LoadSettings.LOCK_TIMEOUT_SECONDS;
import static org.ladle.incremental.LoadSettings.LOOK_BACK;
import static org.ladle.incremental.LoadSettings.NULL_TIMESTAMPS;
import static org.ladle.incremental.LoadSettings.ORDER_BY;
import static org.ladle.incremental.LoadSettings.READ_FROM;
import static org.ladle.incremental.LoadSettings.READ_TO;
import static org.ladle.incremental.LoadSettings.SOURCE_CONNECTION;
import static org.ladle.incremental.LoadSettings.SOURCE_FILTER;
import static org.ladle.incremental.LoadSettings.SOURCE_QUERY;
import static org.ladle.incremental.LoadSettings.SOURCE_SCHEMA;
import static org.ladle.incremental.LoadSettings.SOURCE_TABLE;
import static org.ladle.incremental.LoadSettings.SOURCE_TIME_ZONE;
import static org.ladle.incremental.LoadSettings.TEXT;
import static org.ladle.incremental.LoadSettings.TIMESTAMP_FIELD;
import static org.ladle.incremental.LoadSettings.WATERMARK_FIELD;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.ladle.core.setting.Declared;
import org.ladle.core.setting.Problems;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.Settings;
import org.ladle.core.step.Connector;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Dialect;
import org.ladle.database.ServerZone;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.Times;
import org.ladle.incremental.Choices.Detect;
import org.ladle.incremental.Choices.NullTimestamps;

/** A checked table or query, with the settings that say which of its rows to read. */
final class Source {
  /** Conditions that every database takes; not all have true and false. */
  static final String ALL = "1 = 1";

  static final String NONE = "1 = 0";

  final Connector connector;
  final Dialect dialect;
  final Incoming incoming;
  final ZoneId zone;

  /** Whether the zone is more than a guess. */
  final boolean knowsZone;

  final boolean allowsRowSecurity;
  final Detect detect;
  final LookBack lookBack;
  final int lockTimeoutSeconds;

  /** The field to read by, if the settings name one. */
  final Optional<Column> watermark;

  /** The fields in which a NULL fails the run. */
  final List<Column> neverNull = new ArrayList<>();

  /** The condition for the period to reload, if that is what the run does. */
  final Optional<String> period;

  private final String address;
  private final String searchPath;
  private final String relation;
  private final Optional<String> filter;

  private Source(
      Inspection inspection,
      Settings settings,
      Connector connector,
      Session session,
      String relation,
      Incoming incoming) {
    Problems problems = inspection.problems;
    this.connector = connector;
    this.incoming = incoming;
    this.relation = relation;
    dialect = session.dialect();
    address = session.address();
    searchPath = session.catalog().searchPath();
    ServerZone stated =
        settings.find(SOURCE_TIME_ZONE).map(ServerZone::of).orElseGet(session.catalog()::zone);
    zone = stated.id();
    knowsZone = stated.isKnown();
    allowsRowSecurity = settings.get(ALLOW_ROW_SECURITY);
    detect = settings.get(DETECT);
    lookBack = settings.get(LOOK_BACK);
    lockTimeoutSeconds = settings.get(LOCK_TIMEOUT_SECONDS);
    filter = settings.find(SOURCE_FILTER);
    Optional<Column> timestamp = incoming.require(settings, TIMESTAMP_FIELD, problems);
    watermark =
        settings.has(WATERMARK_FIELD)
            ? incoming.require(settings, WATERMARK_FIELD, problems)
            : timestamp;
    if (settings.get(NULL_TIMESTAMPS) == NullTimestamps.FAIL) {
      Stream.of(timestamp, watermark).forEach(field -> field.ifPresent(neverNull::add));
    }
    period = period(settings, problems);
  }

  /** The source that the settings describe, unless a problem stands in the way of seeing it. */
  static Optional<Source> inspect(Inspection inspection, Settings settings) {
    return inspection
        .connector(settings, SOURCE_CONNECTION)
        .flatMap(
            connector ->
                inspection
                    .session(connector, SOURCE_CONNECTION)
                    .flatMap(session -> inspect(inspection, settings, connector, session)));
  }

  private static Optional<Source> inspect(
      Inspection inspection, Settings settings, Connector connector, Session session) {
    Optional<Table> table =
        settings
            .find(SOURCE_TABLE)
            .flatMap(
                name ->
                    inspection.table(session, settings.find(SOURCE_SCHEMA), name, SOURCE_TABLE));
    Optional<String> query = settings.find(SOURCE_QUERY);
    List<Column> columns = new ArrayList<>();
    table.ifPresent(found -> columns.addAll(found.columns()));
    query.ifPresent(
        sql ->
            inspection.accepts(
                session, SOURCE_QUERY, () -> columns.addAll(session.catalog().describe(sql))));
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    String relation =
        table.isPresent() ? table.get().name().sql() : Sql.enclosed(query.get()) + " source";
    Source source =
        new Source(
            inspection, settings, connector, session, relation, new Incoming(columns, table));
    source.check(inspection, settings, session);
    return Optional.of(source);
  }

  private void check(Inspection inspection, Settings settings, Session session) {
    Problems problems = inspection.problems;
    incoming.checkNames(SOURCE_QUERY, problems);
    UtcSessions.check(session, settings, problems, Arrays.asList(SOURCE_QUERY, SOURCE_FILTER));
    inspection.accepts(session, SOURCE_TIME_ZONE, () -> session.useZone(zone));
    Declared rows =
        filter.isPresent()
            ? SOURCE_FILTER
            : incoming.table.isPresent() ? SOURCE_TABLE : SOURCE_QUERY;
    if (inspection.accepts(session, rows, () -> session.execute("SELECT 1" + from(NONE)))) {
      inspection.accepts(session, ALLOW_ROW_SECURITY, () -> checkRowSecurity(session));
      period.ifPresent(
          p ->
              inspection.accepts(
                  session,
                  settings.has(READ_FROM) ? READ_FROM : READ_TO,
                  () -> session.execute("SELECT 1" + from(p + " AND " + NONE))));
      settings
          .find(ORDER_BY)
          .ifPresent(
              order ->
                  inspection.accepts(
                      session,
                      ORDER_BY,
                      () -> session.execute("SELECT *" + from(NONE) + " ORDER BY " + order)));
    }
    if (detect == Detect.TIMESTAMP && watermark.isPresent()) {
      Column field = watermark.get();
      if (!Scale.suits(field.type())) {
        problems.add(
            settings.has(WATERMARK_FIELD) ? WATERMARK_FIELD : TIMESTAMP_FIELD,
            TEXT.get("timestamp.type", field.name(), field.type()));
      } else if (!field.type().family().isCalendar() && !lookBack.amount.isPresent()) {
        problems.add(LOOK_BACK, TEXT.get("look_back.integer", field.name()));
      }
    }
  }

  /** The session may be the target's too, which policies are to bind as they do. */
  private void checkRowSecurity(Session session) {
    if (!allowsRowSecurity && dialect.isPostgres()) {
      session.refuseRowSecurity(true);
      session.execute("SELECT 1" + from(NONE));
      session.refuseRowSecurity(false);
    }
  }

  /** Refuses the slots whose values would depend on a zone that is only guessed. */
  void checkZone(List<Slot> slots, Problems problems) {
    for (Slot slot : slots) {
      Family to = slot.column.type().family();
      if (!knowsZone
          && slot.crossesZones()
          && (to.isCalendar() || to == Family.TIME)
          && incoming.find(slot.label()).isPresent()) {
        problems.add(
            SOURCE_TIME_ZONE, ServerZone.unknownToConversion(connector.name(), slot.label()));
      }
    }
  }

  private Optional<String> period(Settings settings, Problems problems) {
    List<String> bounds = new ArrayList<>();
    for (Setting<String> bound : Arrays.asList(READ_FROM, READ_TO)) {
      Optional<String> text = settings.find(bound);
      if (text.isPresent() && !watermark.isPresent()) {
        problems.add(bound, TEXT.get("period.no_field"));
      } else if (text.isPresent()) {
        Column field = watermark.get();
        if (field.type().family().isCalendar() && !Times.parse(text.get()).isPresent()) {
          problems.add(bound, TEXT.get("value.not_iso", text.get()));
        } else {
          String value =
              field.type().family() == Family.TIMESTAMPTZ
                  ? Zones.withOffset(text.get(), zone)
                  : text.get();
          ColumnType type = Scale.suits(field.type()) ? field.type().unlimited() : field.type();
          bounds.add(
              dialect.comparable(field)
                  + (bound == READ_FROM ? " >= " : " < ")
                  + type.literal(value));
        }
      }
    }
    return bounds.isEmpty() ? Optional.empty() : Optional.of(String.join(" AND ", bounds));
  }

  /** The scale of the watermark, where runs are to move one. */
  Optional<Scale> scale() {
    return watermark
        .filter(any -> detect == Detect.TIMESTAMP)
        .map(field -> new Scale(field.type(), zone, knowsZone));
  }

  /** The column from which a slot is filled, directly or over a hop. */
  Column field(Slot slot) {
    return incoming.find(slot.label()).orElseThrow(IllegalStateException::new);
  }

  List<Column> fields(List<Slot> slots) {
    return slots.stream().map(this::field).collect(toList());
  }

  /** Whether its rows win over the target's whatever their timestamps. */
  boolean overrules() {
    return detect == Detect.COMPARE || period.isPresent();
  }

  /** FROM and WHERE for the rows that pass the filter and a condition. */
  String from(String condition) {
    return " FROM "
        + relation
        + " WHERE "
        + filter.map(f -> Sql.enclosed(f) + " AND ").orElse("")
        + "("
        + condition
        + ")";
  }

  /** Which table or query of which database is read, whatever the way to it. */
  String origin() {
    return incoming.table.isPresent()
        ? String.join("\n", address, relation)
        : String.join("\n", address, searchPath, relation);
  }

  /** All that decides which rows a watermark speaks of. */
  String identity() {
    return String.join(
        "\n",
        origin(),
        filter.map(condition -> searchPath + "\n" + condition).orElse(""),
        watermark.map(field -> field.name() + " " + field.type().sql()).orElse(""),
        zone.getId(),
        allowsRowSecurity ? "visible rows" : "all rows");
  }

  /** The fields by which a message names a row. */
  List<String> primaryKey() {
    return incoming.table.map(Table::primaryKey).orElse(Collections.emptyList());
  }
}
