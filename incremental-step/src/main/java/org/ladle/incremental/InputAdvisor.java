package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.CONNECTION;
import static org.ladle.incremental.LoadSettings.SCHEMA;
import static org.ladle.incremental.LoadSettings.SOURCE_CONNECTION;
import static org.ladle.incremental.LoadSettings.SOURCE_SCHEMA;
import static org.ladle.incremental.LoadSettings.SOURCE_TABLE;
import static org.ladle.incremental.LoadSettings.TABLE;
import static org.ladle.incremental.LoadSettings.TEXT;
import static org.ladle.incremental.LoadSettings.TIMESTAMP_FIELD;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.ladle.core.LadleException;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.Problems;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.Impact;
import org.ladle.core.step.Peer;
import org.ladle.core.step.Surroundings;
import org.ladle.database.Catalog;
import org.ladle.database.Column;
import org.ladle.database.Session;
import org.ladle.database.Table;
import org.ladle.database.TableName;

/** The help for the source's side, which the loader's advisor builds on. */
class InputAdvisor implements Advisor {
  private static final Pattern CHANGE_TIME =
      Pattern.compile("(?i).*(update|modif|chang|edit|last|_ts$|^ts$).*");

  @Override
  public boolean offers(Offer offer) {
    return offer == Offer.GET_FIELDS;
  }

  @Override
  public List<String> names(Surroundings surroundings, Setting<?> setting, Settings scope) {
    Settings settings = surroundings.settings();
    if (setting.equals(SOURCE_SCHEMA) || setting.equals(SCHEMA)) {
      return ask(
          surroundings, setting.equals(SCHEMA) ? CONNECTION : SOURCE_CONNECTION, Catalog::schemas);
    }
    if (setting.equals(SOURCE_TABLE)) {
      return tables(surroundings, SOURCE_CONNECTION, settings.find(SOURCE_SCHEMA));
    }
    return setting.equals(TABLE)
        ? tables(surroundings, CONNECTION, settings.find(SCHEMA))
        : incoming(surroundings).names();
  }

  /** Suggests as the timestamp the time field whose name speaks of change, else the last one. */
  @Override
  public SettingValues propose(Surroundings surroundings) {
    SettingValues values = surroundings.settings().values();
    List<String> times =
        incoming(surroundings).fields.stream()
            .filter(field -> field.type().family().isCalendar())
            .map(Column::name)
            .collect(toList());
    if (times.isEmpty() || !values.text(TIMESTAMP_FIELD).isEmpty()) {
      return values;
    }
    return values.with(
        TIMESTAMP_FIELD,
        times.stream()
            .filter(name -> CHANGE_TIME.matcher(name).matches())
            .findFirst()
            .orElse(times.get(times.size() - 1)));
  }

  @Override
  public List<String> warnings(Surroundings surroundings) {
    List<String> warnings = sourceWarnings(source(surroundings));
    if (!Pairing.loaderOf(surroundings, new Problems(LoadSettings.INPUT)).isPresent()) {
      warnings.add(TEXT.get("input.alone", surroundings.settings().get(TABLE)));
    }
    return warnings;
  }

  @Override
  public List<Impact> impact(Surroundings surroundings) {
    Source source = source(surroundings);
    List<Impact> impact = reads(source, source.incoming.fields);
    Settings settings = surroundings.settings();
    impact.add(
        new Impact(
            Impact.Access.READ,
            settings.get(CONNECTION),
            settings.get(TABLE),
            source.watermark.map(Column::name).orElse(""),
            ""));
    return impact;
  }

  static List<String> sourceWarnings(Source source) {
    List<String> warnings = new ArrayList<>();
    Optional<Table> table =
        source.incoming.table.filter(t -> t.isTable() && source.scale().isPresent());
    if (table.isPresent()
        && !table.get().isIndexedOn(Collections.singleton(source.watermark.get().name()))) {
      warnings.add(
          TEXT.get("advice.source_index", table.get().name(), source.watermark.get().name()));
    }
    return warnings;
  }

  static List<Impact> reads(Source source, Collection<Column> fields) {
    String table =
        source
            .incoming
            .table
            .map(t -> t.name().toString())
            .orElse(TEXT.get("setting.source_query"));
    return fields.stream()
        .map(
            field ->
                new Impact(
                    Impact.Access.READ, source.connector.name(), table, field.name(), field.name()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** The fields that the step gets, as far as they are known. */
  static Incoming incoming(Surroundings surroundings) {
    if (LoadSettings.reads(surroundings.settings())) {
      return source(surroundings).incoming;
    }
    Optional<Peer> input = Pairing.inputOf(surroundings, new Problems(LoadSettings.LOADER));
    try (Inspection inspection = new Inspection(surroundings, new Problems(LoadSettings.INPUT))) {
      return Incoming.streamed(
          surroundings.input().orElse(RowLayout.EMPTY),
          input.flatMap(peer -> Source.inspect(inspection, peer.settings())));
    }
  }

  static List<String> tables(
      Surroundings surroundings, Setting<String> connection, Optional<String> schema) {
    return ask(
        surroundings,
        connection,
        catalog -> catalog.tables(schema).stream().map(TableName::name).collect(toList()));
  }

  /** Asks the catalog of one of the step's connections, or fails with the reason. */
  static <T> T ask(
      Surroundings surroundings, Setting<String> connection, Function<Catalog, T> question) {
    Settings settings = surroundings.settings();
    Problems problems = new Problems(settings.form());
    try (Inspection inspection = new Inspection(surroundings, problems)) {
      Optional<Session> session =
          inspection
              .connector(settings, connection)
              .flatMap(found -> inspection.session(found, connection));
      return question.apply(session.orElseThrow(() -> unfinished(settings, problems)).catalog());
    }
  }

  private static Source source(Surroundings surroundings) {
    Problems problems = new Problems(surroundings.settings().form());
    try (Inspection inspection = new Inspection(surroundings, problems)) {
      return Source.inspect(inspection, surroundings.settings())
          .orElseThrow(() -> unfinished(surroundings.settings(), problems));
    }
  }

  /** What an inspection has found; if that is nothing, a setting that it needs has no value. */
  private static LadleException unfinished(Settings settings, Problems problems) {
    if (problems.texts().isEmpty()) {
      settings.check(problems);
    }
    return new LadleException(String.join("\n", problems.texts()));
  }
}
