package org.ladle.view.definition;

import static java.util.stream.Collectors.toList;
import static org.ladle.view.definition.Group.TEXT;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.ladle.core.LadleException;
import org.ladle.core.Names;
import org.ladle.database.schema.Column;
import org.ladle.database.type.ColumnType;
import org.ladle.database.type.ColumnType.Family;
import org.ladle.view.algorithm.Algorithm;
import org.ladle.view.algorithm.JoinGraph;
import org.ladle.view.algorithm.JoinKind;
import org.ladle.view.definition.ParsedView.From;
import org.ladle.view.definition.ParsedView.Name;

/** Looks up one view's names in the sources, and checks its joins. */
public final class Resolver {
  private static final int MAX_TABLES = 16;
  private static final int MAX_VIEW_NAME_BYTES = 52;
  private static final int MAX_NAME_BYTES = 63;
  private static final String RESERVED = "ladle_";

  private final ParsedView parsed;
  private final ViewDefinition view;

  private final Scope scope;

  private Resolver(ParsedView parsed, ViewDefinition view) {
    this.scope = new Scope(parsed.tables, view.tables);
    this.parsed = parsed;
    this.view = view;
  }

  /**
   * Gives the view's definition, and notes in the sources' tables which columns it needs.
   *
   * @param starred which columns a {@code *} takes in, by name
   * @throws LadleException with the first thing that is wrong
   */
  public static ViewDefinition resolve(
      String name,
      ParsedView parsed,
      Algorithm algorithm,
      List<SourceCatalog> sources,
      Predicate<String> starred) {
    checkName(name, MAX_VIEW_NAME_BYTES);

    if (parsed.tables.size() > MAX_TABLES) {
      throw new LadleException(TEXT.get("view.too_many_tables", MAX_TABLES));
    }
    ViewDefinition view = new ViewDefinition(name, algorithm);
    for (From from : parsed.tables) {
      SourceCatalog source = Names.find(from.source, sources, SourceCatalog::source).get();
      view.tables.add(source.table(from.schema, from.table));
    }
    Resolver resolver = new Resolver(parsed, view);
    resolver.joins();
    resolver.outputs(starred);
    if (!view.isPlain() && !algorithm.countsRows()) {
      throw new LadleException(TEXT.get("view.needs_sweep"));
    }
    if (algorithm.needsKeys()) {
      view.tables.forEach(Resolver::needKey);
    }
    return view;
  }

  private void joins() {
    List<Term<AliasColumn>> equalities = new ArrayList<>();
    for (int alias = 0; alias < view.tables.size(); alias++) {
      if (parsed.tables.get(alias).kind == JoinKind.INNER) {
        equalities.addAll(scope.using(alias));
      } else {
        view.outer.put(alias, outerJoin(alias));
      }
    }
    parsed.where.equalities.forEach(
        term -> equalities.add(term.map(n -> column(n, view.tables.size()))));
    equalities.forEach(this::equality);
    parsed.where.others.forEach(term -> view.filters.add(resolved(term)));
    for (OuterJoin join : view.outer.values()) {
      join.equalities.forEach(this::addJoin);
      for (AliasColumn column : join.countedBy()) {
        if (!column.column().type().isOrdered()) {
          throw new LadleException(
              TEXT.get(
                  "join.column", join.crossConditions(), column, column.column().definition()));
        }
      }
    }
    JoinGraph graph = view.graph(view.tables);
    for (int alias : graph.inner()) {
      if (alias > 0 && !graph.route(0).contains(alias)) {
        throw unjoined(alias);
      }
    }
  }

  private OuterJoin outerJoin(int alias) {
    From from = parsed.tables.get(alias);
    OuterJoin join = new OuterJoin(alias, from.kind);
    join.equalities.addAll(scope.using(alias));
    for (Term<Name> written : from.on.equalities) {
      Term<AliasColumn> term = written.map(name -> column(name, alias));
      boolean joins = term.columns().stream().filter(side -> side.alias() == alias).count() == 1;
      (joins ? join.equalities : join.conditions).add(term);
    }
    from.on.others.forEach(term -> join.conditions.add(resolved(term, alias)));
    if (join.equalities.isEmpty()) {
      throw unjoined(alias);
    }
    return join;
  }

  private LadleException unjoined(int alias) {
    return new LadleException(TEXT.get("join.missing", parsed.tables.get(alias).alias));
  }

  private void outputs(Predicate<String> starred) {
    for (Map.Entry<String, Term<Name>> output : parsed.outputs) {
      Term<Name> term = output.getValue();
      if (term.isColumn() && term.columns().get(0).column.equals(Name.ALL)) {
        for (Term<AliasColumn> each : scope.expand(term.columns().get(0))) {
          AliasColumn column = each.columns().get(0);
          if (starred.test(column.column().name())) {
            need(column.table(), column.column());
            output(column.column().name(), each);
          }
        }
      } else {
        output(output.getKey(), resolved(term));
      }
    }
    view.groupBy = parsed.groupBy.map(keys -> keys.stream().map(this::groupKey).collect(toList()));
    view.having = parsed.having.map(this::resolved);
    view.distinct = parsed.distinct;
    view.grouping = GroupingParser.of(view);
  }

  private void output(String name, Term<AliasColumn> term) {
    checkName(name, MAX_NAME_BYTES);
    if (view.outputs.put(name, term) != null) {
      throw new LadleException(TEXT.get("sql.output_twice", name));
    }
  }

  /** A number, or a name that no table has, stands for one of the view's columns. */
  private Term<AliasColumn> groupKey(Term<Name> key) {
    if (key.toString().matches("\\d{1,9}")) {
      int place = Integer.parseInt(key.toString());
      if (place < 1 || place > view.outputs.size()) {
        throw new LadleException(TEXT.get("column.position", key));
      }
      return new ArrayList<>(view.outputs.values()).get(place - 1);
    }
    if (key.isColumn()
        && !key.columns().get(0).alias.isPresent()
        && !scope.hasExactly(key.columns().get(0))) {
      Term<AliasColumn> output = view.outputs.get(key.columns().get(0).column);
      return output != null ? output : resolved(key);
    }
    return resolved(key);
  }

  private Term<AliasColumn> resolved(Term<Name> term) {
    return resolved(term, view.tables.size());
  }

  private Term<AliasColumn> resolved(Term<Name> term, int from) {
    return term.casting(
            name ->
                name.exists.isPresent()
                    ? Optional.empty()
                    : scope.widerType(name, scope.column(name, from)))
        .map(name -> column(name, from));
  }

  private static void checkName(String name, int maxBytes) {
    if (name.getBytes(StandardCharsets.UTF_8).length > maxBytes) {
      throw new LadleException(TEXT.get("name.too_long", name, maxBytes));
    }
    if (name.startsWith(RESERVED)) {
      throw new LadleException(TEXT.get("name.reserved", name, RESERVED));
    }
  }

  private AliasColumn column(Name name, int from) {
    if (name.exists.isPresent()) {
      return view.outer.values().stream()
          .filter(join -> join.isExists() && from == view.tables.size())
          .skip(name.exists.getAsInt())
          .findFirst()
          .orElseThrow(() -> Refusals.unsupported("LEFT JOIN … ON EXISTS"))
          .keys()
          .get(0);
    }
    AliasColumn column = scope.column(name, from);
    need(column.table(), column.column());
    return column;
  }

  private static void need(SourceTable table, Column column) {
    if (!column.type().isBuiltIn() && !column.type().isEnum()) {
      throw new LadleException(TEXT.get("column.type", table, column.name(), column.type()));
    }
    if (table.isVirtual(column)) {
      throw new LadleException(TEXT.get("column.virtual", table, column.name()));
    }
    table.need(column);
  }

  private static void needKey(SourceTable table) {
    List<String> key = table.table().primaryKey();
    if (key.isEmpty()) {
      throw new LadleException(TEXT.get("table.no_key", table));
    }
    key.forEach(name -> need(table, table.table().column(name).get()));
    table.needKey();
  }

  /** No row without a match meets an equality, so it makes the LEFT JOINs that it names inner. */
  private void equality(Term<AliasColumn> term) {
    if (ViewDefinition.isAbout(term.columns().get(0).alias(), term)) {
      view.filters.add(term);
      return;
    }
    addJoin(term);
    for (AliasColumn side : term.columns()) {
      OuterJoin join = view.outer.remove(side.alias());
      if (join != null) {
        join.equalities.forEach(this::equality);
        view.filters.addAll(join.conditions);
      }
    }
  }

  private void addJoin(Term<AliasColumn> term) {
    AliasColumn left = term.columns().get(0);
    AliasColumn right = term.columns().get(1);
    for (AliasColumn side : term.columns()) {
      need(side.table(), side.column());
      ColumnType type = side.column().type();
      if (type.isArray() || !type.isOrdered() || side.table().isLooselyEqual(side.column())) {
        throw new LadleException(TEXT.get("join.column", term, side, side.column().definition()));
      }
    }
    if (!family(left).equals(family(right))) {
      throw new LadleException(
          TEXT.get("join.types", term, left.column().type(), right.column().type()));
    }
    view.joins.add(term);
  }

  /** Types share a family where their values are equal in just one way, in any database. */
  private static String family(AliasColumn column) {
    ColumnType type = column.column().type();
    if (type.family() == Family.INTEGER || type.family() == Family.DECIMAL) {
      return "numeric";
    }
    return type.isEnum() || type.name().equals("varchar") ? "text" : type.name();
  }
}
