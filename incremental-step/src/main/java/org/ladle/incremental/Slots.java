package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;
import static org.ladle.incremental.LoadSettings.TIE_BREAKERS;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.ladle.core.row.Field;
import org.ladle.core.row.NumberMask;
import org.ladle.core.setting.Declared;
import org.ladle.core.setting.Problems;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.incremental.Choices.OnChange;

/** Hands out the slots of a plan, and checks that each field's type can become its column's. */
final class Slots {
  /** The widest that every target has. */
  private static final ColumnType ANY_NUMBER = ColumnType.numeric(65, 30);

  final List<Slot> all = new ArrayList<>();

  private final Incoming incoming;
  private final Problems problems;
  private final BooleanSupplier knowsZone;

  /** Takes whether the zone is known in which the target would read a time without one. */
  Slots(Incoming incoming, Problems problems, BooleanSupplier knowsZone) {
    this.knowsZone = knowsZone;
    this.incoming = incoming;
    this.problems = problems;
  }

  Slot read(Column field, Column column, OnChange onChange, Declared setting) {
    Optional<Field> streamed = incoming.streamed(field);
    if (field.type().isUnreadable()) {
      problems.add(setting, DriverObjects.refusal(field));
    } else if (!TypePairs.hasRule(field.type(), column.type())) {
      problems.add(
          setting,
          TEXT.get(
              "type.unusable",
              field.name(),
              streamed.<Object>map(Field::type).orElse(field.type()),
              column.name(),
              column.type()));
    }
    ColumnType origin = incoming.origin(field);
    // An Input has made text of bits, which are still no digits.
    ColumnType from = Conversions.isBits(origin) ? origin : field.type();
    Optional<Conversion> conversion = Conversions.between(from, column, streamed);
    if (from.family() == Family.TEXT
        && column.type().family() == Family.TIMESTAMPTZ
        && !knowsZone.getAsBoolean()) {
      conversion = Conversions.both(conversion, Optional.of(TimeConversions::zoned));
    }
    return add(column, Optional.of(field), Optional.empty(), onChange, conversion);
  }

  /** A slot that the load needs for its work, and does not write to the target. */
  Slot helper(Column field, Column column, Declared setting) {
    boolean ranksAsNumber =
        setting.equals(TIE_BREAKERS)
            && incoming.streamed(field).flatMap(NumberMask::of).isPresent();
    Column number = new Column(column.name(), ANY_NUMBER.in(column.type().dialect()), false);
    return read(field, ranksAsNumber ? number : column, OnChange.OMIT, setting);
  }

  /** A slot for a field that says yes or no. */
  Slot flag(Column field, Column column) {
    boolean asItIs =
        field.type().family() == Family.BOOLEAN && column.type().family() == Family.BOOLEAN;
    return add(
        column,
        Optional.of(field),
        Optional.empty(),
        OnChange.OMIT,
        asItIs ? Optional.empty() : Optional.of(Conversions::flag));
  }

  Slot constant(Column column, String value, OnChange onChange) {
    return add(column, Optional.empty(), Optional.of(value), onChange, Optional.empty());
  }

  Slot lookedUp(Column column) {
    return add(column, Optional.empty(), Optional.empty(), OnChange.UPDATE, Optional.empty());
  }

  Optional<Slot> loaded(Column field) {
    return all.stream()
        .filter(slot -> slot.isLoaded() && slot.field.equals(Optional.of(field)))
        .findFirst();
  }

  private Slot add(
      Column column,
      Optional<Column> field,
      Optional<String> constant,
      OnChange onChange,
      Optional<Conversion> conversion) {
    Slot slot = new Slot("c" + (all.size() + 1), column, field, constant, onChange, conversion);
    all.add(slot);
    return slot;
  }
}
