package org.ladle.view.definition;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.ladle.view.definition.Group.TEXT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.core.Names;
import org.ladle.view.algorithm.JoinKind;
import org.ladle.view.definition.ParsedView.From;
import org.ladle.view.definition.ParsedView.Name;

/** Finds the columns that a view's names stand for, by SQL's rules for USING, * and subqueries. */
final class Scope {
  /** USING gives its column the later of two of these types. */
  private static final List<String> NUMBERS = Arrays.asList("int2", "int4", "int8", "numeric");

  private final List<From> froms;
  private final List<SourceTable> tables;

  /** What * stands for. Of the two columns of a USING it has the left. */
  private final List<AliasColumn> visible = new ArrayList<>();

  private final Map<AliasColumn, String> widened = new HashMap<>();
  private final Map<Integer, List<Term<AliasColumn>>> usings = new HashMap<>();

  Scope(List<From> froms, List<SourceTable> tables) {
    this.froms = froms;
    this.tables = tables;
    int start = 0;
    for (int alias = 0; alias < froms.size() && froms.get(alias).kind != JoinKind.EXISTS; alias++) {
      start = froms.get(alias).followsComma ? visible.size() : start;
      join(visible.subList(start, visible.size()), alias);
    }
  }

  private void join(List<AliasColumn> left, int alias) {
    List<AliasColumn> right = columnsOf(alias);
    List<AliasColumn> shared = new ArrayList<>();
    for (String column : froms.get(alias).using) {
      Name name = new Name(Optional.empty(), column, column);
      List<AliasColumn> pair = Arrays.asList(one(name, left), one(name, right));
      usings
          .computeIfAbsent(alias, any -> new ArrayList<>())
          .add(Term.of(pair, "USING (" + column + ")", "", " = ", ""));
      String type = pair.get(1).column().type().name();
      String other = widened.getOrDefault(pair.get(0), pair.get(0).column().type().name());
      if (NUMBERS.indexOf(type) > NUMBERS.indexOf(other)) {
        widened.put(pair.get(0), type);
      }
      shared.add(pair.get(0));
      left.remove(pair.get(0));
      right.remove(pair.get(1));
    }
    left.addAll(0, shared);
    left.addAll(right);
  }

  /** The equalities that an alias's USING stands for. */
  List<Term<AliasColumn>> using(int alias) {
    return usings.getOrDefault(alias, Collections.emptyList());
  }

  /** The type that USING gives a column, where that is not its own. */
  Optional<String> widerType(Name name, AliasColumn column) {
    return name.alias.isPresent() ? Optional.empty() : Optional.ofNullable(widened.get(column));
  }

  /** The columns of a {@code *}. */
  List<Term<AliasColumn>> expand(Name star) {
    List<AliasColumn> columns = within(star, froms.size());
    if (columns.isEmpty()) {
      throw missing(star);
    }
    return columns.stream()
        .map(
            column ->
                Term.of(Collections.singletonList(column), column.column().name(), "", "")
                    .casting(any -> widerType(star, column)))
        .collect(toList());
  }

  /** Whether a table has this column in just this letter case. */
  boolean hasExactly(Name name) {
    return isAmong(name, within(name, froms.size()));
  }

  private static boolean isAmong(Name name, List<AliasColumn> columns) {
    return columns.stream().anyMatch(column -> column.column().name().equals(name.column));
  }

  /** The column as the conditions of this alias see it; past the last, as the whole view does. */
  AliasColumn column(Name name, int from) {
    if (from < froms.size() && froms.get(from).kind == JoinKind.EXISTS) {
      boolean own =
          name.alias
              .map(froms.get(from).alias::equals)
              .orElse(
                  isAmong(name, columnsOf(from))
                      || (!hasExactly(name) && !named(name, columnsOf(from)).isEmpty()));
      if (own) {
        return one(name, columnsOf(from));
      }
    }
    return one(name, within(name, from));
  }

  private List<AliasColumn> within(Name name, int last) {
    List<From> outside =
        froms.stream().filter(from -> from.kind != JoinKind.EXISTS).collect(toList());
    List<AliasColumn> columns =
        !name.alias.isPresent()
            ? visible
            : Names.find(name.alias.get(), outside, from -> from.alias)
                .map(from -> columnsOf(froms.indexOf(from)))
                .orElse(Collections.emptyList());
    return columns.stream().filter(column -> column.alias() <= last).collect(toList());
  }

  private List<AliasColumn> columnsOf(int alias) {
    SourceTable table = tables.get(alias);
    List<AliasColumn> columns = new ArrayList<>();
    table.table().columns().forEach(column -> columns.add(new AliasColumn(alias, table, column)));
    return columns;
  }

  private static List<AliasColumn> named(Name name, List<AliasColumn> columns) {
    return columns.stream()
        .filter(c -> c.table().table().column(name.column).equals(Optional.of(c.column())))
        .collect(toList());
  }

  private AliasColumn one(Name name, List<AliasColumn> columns) {
    List<AliasColumn> found = named(name, columns);
    if (found.isEmpty()) {
      throw missing(name);
    }
    if (found.size() > 1) {
      throw new LadleException(TEXT.get("column.ambiguous", name.written));
    }
    return found.get(0);
  }

  private LadleException missing(Name name) {
    String all =
        froms.stream()
            .map(from -> from.source + "." + from.table + " " + from.alias)
            .collect(joining(", "));
    return new LadleException(TEXT.get("column.missing", name.written, all));
  }
}
