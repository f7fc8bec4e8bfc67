package org.ladle.incremental;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ladle.database.Column;
import org.ladle.database.Table;
import org.ladle.incremental.Choices.OnMissing;

/** How a business key in the incoming rows becomes a dimension's key. */
final class Lookup {
  final Table dimension;

  /** The slots of the business key, each with the dimension's column that it is matched to. */
  final List<Slot> matched;

  final Column keyColumn;
  final Slot result;
  final Optional<Versions> versions;
  final Optional<Slot> asOf;
  final OnMissing onMissing;

  Lookup(
      Table dimension,
      List<Slot> matched,
      Column keyColumn,
      Slot result,
      Optional<Versions> versions,
      Optional<Slot> asOf,
      OnMissing onMissing) {
    this.dimension = dimension;
    this.matched = matched;
    this.keyColumn = keyColumn;
    this.result = result;
    this.versions = versions;
    this.asOf = asOf;
    this.onMissing = onMissing;
  }

  /** The fields of the business key. */
  List<Column> fields() {
    List<Column> fields = new ArrayList<>();
    matched.forEach(slot -> slot.field.ifPresent(fields::add));
    return fields;
  }

  List<Slot> inputs() {
    List<Slot> inputs = new ArrayList<>(matched);
    asOf.ifPresent(inputs::add);
    return inputs;
  }

  @Override
  public String toString() {
    return dimension.name() + " " + inputs() + " " + keyColumn + " " + result + " " + onMissing;
  }
}
