package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ladle.database.Dialect;
import org.ladle.database.Sql;
import org.ladle.incremental.Choices.OnChange;

/** What becomes of each incoming field. */
final class Shape {
  final List<Slot> slots;

  /** The loaded slots by which rows are matched to the target's. A source id comes last. */
  final List<Slot> keys;

  /** The slots of the key's fields, by which messages name a row. */
  final List<Slot> keyFields;

  final Ranking ranking;
  final Optional<Slot> timestamp;
  final Optional<Slot> marker;
  final List<Lookup> lookups;

  Shape(
      List<Slot> slots,
      List<Slot> keys,
      List<Slot> keyFields,
      Ranking ranking,
      Optional<Slot> timestamp,
      Optional<Slot> marker,
      List<Lookup> lookups) {
    this.slots = slots;
    this.keys = keys;
    this.keyFields = keyFields;
    this.ranking = ranking;
    this.timestamp = timestamp;
    this.marker = marker;
    this.lookups = lookups;
  }

  /** The slots that incoming fields fill. */
  List<Slot> read() {
    return Slot.where(slots, slot -> slot.field.isPresent());
  }

  List<Slot> loaded() {
    return Slot.where(slots, Slot::isLoaded);
  }

  /** The loaded slots besides the key. */
  List<Slot> payload() {
    return Slot.where(loaded(), slot -> !keys.contains(slot));
  }

  /** The slots that rank a key's rows and that the target holds too. */
  List<Slot> storedRanks() {
    return Slot.where(ranking.stored(), slot -> !keys.contains(slot));
  }

  /** The payload whose changes reach the target's current row. */
  List<Slot> followed() {
    return Slot.where(payload(), slot -> slot.onChange.follows());
  }

  /** The payload whose changes make a new version. */
  List<Slot> tracked() {
    return Slot.where(
        payload(), slot -> slot.onChange == OnChange.UPDATE && !ranking.contains(slot));
  }

  Optional<Slot> sourceId() {
    return keys.stream().filter(slot -> slot.constant.isPresent()).findAny();
  }

  /** The key without the source id. */
  List<Slot> businessKeys() {
    return Slot.where(keys, slot -> !slot.constant.isPresent());
  }

  List<String> keyColumns() {
    return keys.stream().map(slot -> slot.column.name()).collect(toList());
  }

  List<Lookup> keyLookups() {
    return lookups.stream().filter(lookup -> keys.contains(lookup.result)).collect(toList());
  }

  /** All that it takes to work out a row's key in the target. */
  List<Slot> keyInputs() {
    Set<Slot> inputs = new HashSet<>(keys);
    inputs.addAll(keyFields);
    keyLookups().forEach(lookup -> inputs.addAll(lookup.inputs()));
    return Slot.where(slots, inputs::contains);
  }

  /** The slot that fills a column of the target. */
  Optional<Slot> filling(String column) {
    return loaded().stream().filter(slot -> slot.column.name().equals(column)).findAny();
  }

  /** The slots that fill these columns, if all of them are loaded. */
  Optional<List<Slot>> filling(List<String> columns) {
    List<Slot> found = new ArrayList<>();
    columns.forEach(column -> filling(column).ifPresent(found::add));
    return found.size() == columns.size() && !found.isEmpty()
        ? Optional.of(found)
        : Optional.empty();
  }

  /** Whether a staged row asks for its key to be deleted. */
  String marked(String alias) {
    return marker.map(slot -> "(" + slot.of(alias) + " IS TRUE)").orElse("false");
  }

  /** An expression that names a staged row, such as {@code id=7}. */
  String keyText(String alias) {
    return named(keyFields, alias);
  }

  /** The same name for a row whose values are at hand as text. */
  String describeKey(Function<Slot, @Nullable String> value) {
    return Sql.list(
        keyFields, key -> key.label() + "=" + Objects.toString(value.apply(key), "NULL"));
  }

  /** An expression that lists a staged row's values in some slots. */
  static String named(List<Slot> slots, String alias) {
    Dialect dialect = slots.get(0).column.type().dialect();
    return Statements.of(dialect).named(dialect, slots, Slot::label, slot -> slot.of(alias));
  }

  List<String> keyFieldNames() {
    return keyFields.stream().map(Slot::label).collect(toList());
  }
}
