package org.ladle.view.definition;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.ladle.view.algorithm.JoinKind;

/** What a view's SQL says, before any name in it has been looked up. */
public final class ParsedView {
  /** The conditions of an ON or a WHERE, apart at each AND. */
  static final class Conditions {
    /** Those that equate two columns. */
    final List<Term<Name>> equalities = new ArrayList<>();

    final List<Term<Name>> others = new ArrayList<>();
  }

  /** A table in FROM, or in an EXISTS. */
  static final class From {
    final String source;
    final Optional<String> schema;
    final String table;
    final String alias;
    final List<String> using = new ArrayList<>();

    /** Where its join is not an inner one. */
    final Conditions on = new Conditions();

    JoinKind kind = JoinKind.INNER;
    boolean followsComma;

    From(String source, Optional<String> schema, String table, String alias) {
      this.source = source;
      this.schema = schema;
      this.table = table;
      this.alias = alias;
    }
  }

  /** A column as an expression names it. */
  static final class Name {
    /** The column of {@code *} and {@code t.*}. */
    static final String ALL = Term.HOLE;

    final Optional<String> alias;
    final String column;
    final String written;

    /** The subquery's number, where this is no user's column but stands in for an EXISTS. */
    OptionalInt exists = OptionalInt.empty();

    Name(Optional<String> alias, String column, String written) {
      this.alias = alias;
      this.column = column;
      this.written = written;
    }
  }

  final List<From> tables = new ArrayList<>();
  final List<Map.Entry<String, Term<Name>>> outputs = new ArrayList<>();

  /** With those of the inner joins. */
  final Conditions where = new Conditions();

  Optional<List<Term<Name>>> groupBy = Optional.empty();
  Optional<Term<Name>> having = Optional.empty();
  boolean distinct;

  ParsedView() {}

  /**
   * Reads a view.
   *
   * @throws org.ladle.core.LadleException naming whatever else the SQL holds
   */
  public static ParsedView of(String sql) {
    return ViewParser.parse(sql);
  }

  /** The source names that it uses. */
  public List<String> sources() {
    return tables.stream().map(from -> from.source).distinct().collect(Collectors.toList());
  }
}
