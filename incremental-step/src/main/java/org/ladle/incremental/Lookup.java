package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ladle.database.Column;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.TableName;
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

  List<String> matchColumns() {
    return matched.stream().map(slot -> slot.column.name()).collect(toList());
  }

  boolean isInto(TableName table) {
    return dimension.name().equals(table);
  }

  List<Slot> inputs() {
    List<Slot> inputs = new ArrayList<>(matched);
    asOf.ifPresent(inputs::add);
    return inputs;
  }

  /** Whether the row {@code s} has anything to be looked up by. */
  String hasBusinessKey() {
    return Sql.any(
        Slot.where(matched, slot -> slot.field.isPresent()), slot -> slot.of("s") + " IS NOT NULL");
  }

  /** The column that says of a row that it has been looked up in vain. */
  String missed() {
    return "missed_" + result.sql;
  }
}
