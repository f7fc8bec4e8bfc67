package org.ladle.incremental.plan;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ladle.database.schema.ForeignKey;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.TargetSyntax;
import org.ladle.database.type.ColumnType.Family;
import org.ladle.incremental.settings.Choices.OnChange;

/** What becomes of each incoming field. */
public final class ColumnMapping {
  private static final int NAMING_COLUMNS = 3;

  public final List<MappedColumn> columns;

  /** The loaded columns by which rows are matched to the target's. A source id comes last. */
  public final List<MappedColumn> keys;

  /** The columns of the key's fields, by which messages name a row. */
  public final List<MappedColumn> keyFields;

  public final Ranking ranking;
  public final Optional<MappedColumn> timestamp;
  public final Optional<MappedColumn> marker;
  public final List<Lookup> lookups;

  /**
   * The columns such as {@code now() AS loaded_at}. They are written with a row that changes, and
   * make no row differ.
   */
  public final List<MappedColumn> stamps;

  private final TargetSyntax sql;

  ColumnMapping(
      TargetSyntax sql,
      List<MappedColumn> columns,
      List<MappedColumn> keys,
      List<MappedColumn> keyFields,
      Ranking ranking,
      Optional<MappedColumn> timestamp,
      Optional<MappedColumn> marker,
      List<Lookup> lookups,
      List<MappedColumn> stamps) {
    this.stamps = Collections.unmodifiableList(stamps);
    this.sql = sql;
    this.columns = Collections.unmodifiableList(columns);
    this.keys = Collections.unmodifiableList(keys);
    this.keyFields = Collections.unmodifiableList(keyFields);
    this.ranking = ranking;
    this.timestamp = timestamp;
    this.marker = marker;
    this.lookups = Collections.unmodifiableList(lookups);
  }

  /** The columns that incoming fields fill. */
  public List<MappedColumn> read() {
    return MappedColumn.where(columns, mapped -> mapped.field.isPresent());
  }

  public List<MappedColumn> loaded() {
    return MappedColumn.where(columns, MappedColumn::isLoaded);
  }

  /** The loaded columns besides the key. */
  public List<MappedColumn> payload() {
    return MappedColumn.where(loaded(), mapped -> !keys.contains(mapped));
  }

  /** The columns that rank a key's rows and that the target holds too. */
  public List<MappedColumn> storedRanks() {
    return MappedColumn.where(ranking.stored(), mapped -> !keys.contains(mapped));
  }

  /** The payload whose changes reach the target's current row. */
  public List<MappedColumn> followed() {
    return MappedColumn.where(payload(), mapped -> mapped.onChange.follows());
  }

  /** Those of them that make a row differ. */
  public List<MappedColumn> compared() {
    return MappedColumn.where(followed(), mapped -> !stamps.contains(mapped));
  }

  /** The payload whose changes make a new version. */
  public List<MappedColumn> tracked() {
    return MappedColumn.where(
        payload(), mapped -> mapped.onChange == OnChange.UPDATE && !ranking.contains(mapped));
  }

  public Optional<MappedColumn> sourceId() {
    return keys.stream().filter(mapped -> mapped.constant.isPresent()).findAny();
  }

  /** Its value as stored formats have it: empty where there is none. */
  public String sourceIdText() {
    return sourceId().flatMap(id -> id.constant).orElse("");
  }

  /** Whether rows are known only by all their values. */
  public boolean isKeyless() {
    return businessKeys().isEmpty();
  }

  /** The loaded columns by which messages name a row: its key, else its first few. */
  public List<MappedColumn> naming() {
    return isKeyless()
        ? read().stream().filter(MappedColumn::isLoaded).limit(NAMING_COLUMNS).collect(toList())
        : businessKeys();
  }

  private List<MappedColumn> namingFields() {
    return isKeyless() ? naming() : keyFields;
  }

  /** The key without the source id. */
  public List<MappedColumn> businessKeys() {
    return MappedColumn.where(keys, mapped -> !mapped.constant.isPresent());
  }

  public List<String> keyColumns() {
    return MappedColumn.columnNames(keys);
  }

  public List<Lookup> keyLookups() {
    return lookups.stream().filter(lookup -> keys.contains(lookup.result)).collect(toList());
  }

  /** All that it takes to work out a row's key in the target. */
  public List<MappedColumn> keyInputs() {
    Set<MappedColumn> inputs = new HashSet<>(keys);
    inputs.addAll(keyFields);
    keyLookups().forEach(lookup -> inputs.addAll(lookup.inputs()));
    return MappedColumn.where(columns, inputs::contains);
  }

  /** What fills a column of the target. */
  public Optional<MappedColumn> filling(String column) {
    return loaded().stream().filter(mapped -> mapped.column.name().equals(column)).findAny();
  }

  /** What fills these columns, if all of them are loaded. */
  public Optional<List<MappedColumn>> filling(List<String> names) {
    List<MappedColumn> found = new ArrayList<>();
    names.forEach(column -> filling(column).ifPresent(found::add));
    return found.size() == names.size() && !found.isEmpty() ? Optional.of(found) : Optional.empty();
  }

  /** FROM and WHERE for the parent {@code p} of a staged row. The key's columns are all loaded. */
  public String parentOf(String alias, ForeignKey key, String parents) {
    return String.format(
        " FROM %s p WHERE %s",
        parents,
        Sql.pairwise(
            key.referenced(),
            name -> "p." + key.to().quote(name),
            filling(key.columns()).get(),
            mapped -> mapped.of(alias)));
  }

  /** Whether a staged row points at a parent that is not among these. */
  public String lacksParent(String alias, ForeignKey key, String parents) {
    return Sql.all(filling(key.columns()).get(), mapped -> mapped.of(alias) + " IS NOT NULL")
        + " AND NOT "
        + Sql.exists(parentOf(alias, key, parents));
  }

  /** Whether a staged row asks for its key to be deleted. */
  public String marked(String alias) {
    return marker.map(mapped -> "(" + mapped.of(alias) + " IS TRUE)").orElse("false");
  }

  /** An expression that names the staged row {@code s}, such as {@code id=7}. */
  public String keyText() {
    return sql.named(namingFields());
  }

  /** The same name for a row whose values are at hand as text. */
  public String describeKey(Function<MappedColumn, @Nullable String> value) {
    return Sql.list(
        namingFields(), key -> key.label() + "=" + Objects.toString(value.apply(key), "NULL"));
  }

  public List<String> keyFieldNames() {
    return keyFields.stream().map(MappedColumn::label).collect(toList());
  }

  /** Whether the key's columns are integers, which are equal only if they are the same. */
  public boolean hasIntegerKeys() {
    return businessKeys().stream().allMatch(key -> key.type().family() == Family.INTEGER);
  }
}
