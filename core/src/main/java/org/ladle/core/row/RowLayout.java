package org.ladle.core.row;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import org.ladle.core.Names;

/** The fields of a stream of rows. A row is the host's own array, and may be longer than this. */
public final class RowLayout {
  public static final RowLayout EMPTY = of();

  private final List<Field> fields;

  public RowLayout(List<Field> fields) {
    this.fields = Collections.unmodifiableList(new ArrayList<>(fields));
  }

  public static RowLayout of(Field... fields) {
    return new RowLayout(Arrays.asList(fields));
  }

  public List<Field> fields() {
    return fields;
  }

  public Field field(int index) {
    return fields.get(index);
  }

  public int size() {
    return fields.size();
  }

  public List<String> names() {
    return fields.stream().map(Field::name).collect(toList());
  }

  /** The position of the field that {@link Names} finds for this name. */
  public OptionalInt indexOf(String name) {
    return Names.find(name, fields, Field::name)
        .map(field -> OptionalInt.of(fields.indexOf(field)))
        .orElse(OptionalInt.empty());
  }

  /** This layout with more fields at its end. */
  public RowLayout plus(Field... more) {
    List<Field> all = new ArrayList<>(fields);
    all.addAll(Arrays.asList(more));
    return new RowLayout(all);
  }

  @Override
  public String toString() {
    return fields.toString();
  }
}
