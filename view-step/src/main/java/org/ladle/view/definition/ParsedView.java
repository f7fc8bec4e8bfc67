package org.ladle.view.definition;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a view's SQL says, before any name in it has been looked up. */
public final class ParsedView {
  /** A table in FROM. */
  static final class From {
    final String source;
    final Optional<String> schema;
    final String table;
    final String alias;

    From(String source, Optional<String> schema, String table, String alias) {
      this.source = source;
      this.schema = schema;
      this.table = table;
      this.alias = alias;
    }
  }

  /** A column as an expression names it. */
  static final class Name {
    final Optional<String> alias;
    final String column;
    final String written;

    Name(Optional<String> alias, String column, String written) {
      this.alias = alias;
      this.column = column;
      this.written = written;
    }
  }

  final List<From> tables = new ArrayList<>();
  final Map<String, Term<Name>> outputs = new LinkedHashMap<>();

  /** The conditions of ON and WHERE that equate two columns. */
  final List<Term<Name>> equalities = new ArrayList<>();

  final List<Term<Name>> otherConditions = new ArrayList<>();

  ParsedView() {}

  /**
   * Reads a select-project-join view.
   *
   * @throws org.ladle.core.LadleException naming whatever else the SQL holds
   */
  public static ParsedView of(String sql) {
    return new ViewParser().parse(sql);
  }

  /** The source names that it uses. */
  public List<String> sources() {
    return tables.stream().map(from -> from.source).distinct().collect(Collectors.toList());
  }
}
