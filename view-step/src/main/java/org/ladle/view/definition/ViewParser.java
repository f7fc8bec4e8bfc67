package org.ladle.view.definition;

import static org.ladle.view.definition.Group.TEXT;
import static org.ladle.view.definition.Refusals.unsupported;
import static org.ladle.view.definition.Term.HOLE;

import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.Parenthesis;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.Names;
import org.ladle.view.algorithm.JoinKind;
import org.ladle.view.definition.ParsedView.Conditions;
import org.ladle.view.definition.ParsedView.From;
import org.ladle.view.definition.ParsedView.Name;

/** Finds the tables, columns and conditions in one view's SQL. */
final class ViewParser {

  private static final int MAX_CONDITIONS = 500;

  private static final Pattern EXISTS =
      Pattern.compile(SyntaxTree.OPAQUE + "|(?i)\\bexists\\s*(\\()");

  /** With the subquery's number, the column that is not NULL where an EXISTS holds. */
  private final String standIn;

  private final ParsedView view = new ParsedView();
  private final List<String> subqueries = new ArrayList<>();
  private final List<Name> names = new ArrayList<>();
  private int conditions;

  private ViewParser(String sql) {
    standIn = Names.absentFrom(sql, "ladle_exists_");
  }

  static ParsedView parse(String written) {
    SyntaxTree.checkLength(written);
    String sql = written.replace(HOLE, "");
    ViewParser parser = new ViewParser(sql);
    try {
      parser.query(parser.withoutExists(sql));
    } catch (LadleException e) {
      throw new LadleException(parser.withExists(LadleException.describe(e)), e);
    }
    parser.subqueries.forEach(parser::exists);
    return parser.view;
  }

  /**
   * Puts a test of a column in the place of each EXISTS, so that it can stand in any expression.
   */
  private String withoutExists(String sql) {
    StringBuilder rest = new StringBuilder();
    int copied = 0;
    Matcher token = EXISTS.matcher(sql);
    for (int at = 0; token.find(at); at = Math.max(copied, token.end())) {
      if (token.group(1) != null) {
        rest.append(sql, copied, token.start());
        copied = SyntaxTree.closing(sql, token.start(1));
        String subquery = sql.substring(token.end(), copied).replaceFirst("\\)\\z", "");
        if (!subqueries.contains(subquery)) {
          subqueries.add(subquery);
        }
        rest.append("(" + standIn + subqueries.indexOf(subquery) + " IS NOT NULL)");
      }
    }
    return rest.append(sql, copied, sql.length()).toString();
  }

  /** Puts each EXISTS back into a text that a user is to read. */
  private String withExists(String text) {
    StringBuffer shown = new StringBuffer();
    Matcher test = Pattern.compile(standIn + "(\\d{1,9})(?: IS NOT NULL)?").matcher(text);
    while (test.find()) {
      String subquery = subqueries.get(Integer.parseInt(test.group(1)));
      test.appendReplacement(shown, Matcher.quoteReplacement("EXISTS (" + subquery.trim() + ")"));
    }
    return test.appendTail(shown).toString();
  }

  private PlainSelect select(String sql) {
    SyntaxTree tree = SyntaxTree.of(sql);
    PlainSelect select = Refusals.onlySelect(tree);
    tree.parts.forEach(this::makeHole);
    return select;
  }

  private void query(String sql) {
    PlainSelect select = select(sql);
    from(select.getFromItem(), JoinKind.INNER);
    if (select.getJoins() != null) {
      select.getJoins().forEach(this::join);
    }
    select.getSelectItems().forEach(this::output);
    condition(select.getWhere(), view.where);
    if (select.getGroupBy() != null) {
      List<Term<Name>> keys = new ArrayList<>();
      for (Object key : select.getGroupBy().getGroupByExpressionList()) {
        keys.add(term(bare((Expression) key)));
      }
      view.groupBy = Optional.of(keys);
    }
    view.having = Optional.ofNullable(select.getHaving()).map(this::term);
    view.distinct = select.getDistinct() != null;
  }

  private void join(Join join) {
    From from = from(join.getRightItem(), Refusals.kindOf(join));
    from.followsComma = join.isSimple();
    for (Column column : join.getUsingColumns()) {
      from.using.add(term(column).columns().get(0).column);
    }
    if (from.kind == JoinKind.LEFT && join.getOnExpressions().size() > 1) {
      throw unsupported("JOIN … ON … ON");
    }
    join.getOnExpressions()
        .forEach(on -> condition(on, from.kind == JoinKind.INNER ? view.where : from.on));
  }

  private void exists(String sql) {
    PlainSelect select = select(sql);
    // An aggregate would give a row whether there is a match or not.
    if (select.getJoins() != null
        || select.getGroupBy() != null
        || select.getHaving() != null
        || select.getSelectItems().toString().contains("(")) {
      throw new LadleException(TEXT.get("sql.exists", sql.trim()));
    }
    condition(select.getWhere(), from(select.getFromItem(), JoinKind.EXISTS).on);
  }

  private From from(FromItem item, JoinKind kind) {
    if (!(item instanceof Table)) {
      throw unsupported(item);
    }
    Table table = (Table) item;
    boolean aliased = table.getAlias() != null;
    String plain = table.getFullyQualifiedName() + (aliased ? table.getAlias() : "");
    if (!table.toString().equals(plain)
        || (aliased && table.getAlias().getAliasColumns() != null)) {
      throw unsupported(table);
    }
    // The parts come last first.
    List<String> parts = table.getNameParts();
    if (parts.size() < 2 || parts.size() > 3 || parts.contains(null)) {
      throw new LadleException(TEXT.get("sql.table_name", table.getFullyQualifiedName()));
    }
    String alias = identifier(aliased ? table.getAlias().getName() : parts.get(0));
    if (kind != JoinKind.EXISTS
        && view.tables.stream().anyMatch(other -> other.alias.equals(alias))) {
      throw new LadleException(TEXT.get("sql.alias_twice", alias));
    }
    From from =
        new From(
            identifier(parts.get(parts.size() - 1)),
            parts.size() == 3 ? Optional.of(identifier(parts.get(1))) : Optional.empty(),
            identifier(parts.get(0)),
            alias);
    from.kind = kind;
    view.tables.add(from);
    return from;
  }

  private void makeHole(Object value) {
    if (!(value instanceof Column)) {
      return;
    }
    Column column = (Column) value;
    Table table = column.getTable();
    String name = column.getColumnName();
    // The library reads these two constants as columns.
    if (name.startsWith(HOLE) || (table == null && name.matches("(?i)true|false"))) {
      return;
    }
    names.add(
        table == null
            ? new Name(Optional.empty(), identifier(name), name)
            : new Name(
                Optional.of(identifier(table.getName())), identifier(name), table + "." + name));
    if (name.startsWith(standIn)) {
      names.get(names.size() - 1).exists =
          OptionalInt.of(Integer.parseInt(name.substring(standIn.length())));
    }
    column.setTable(null);
    column.setColumnName(HOLE + (names.size() - 1) + HOLE);
  }

  private void output(SelectItem<?> item) {
    Expression expression = item.getExpression();
    Term<Name> term = expression instanceof AllColumns ? star(expression) : term(expression);
    String name;
    if (item.getAlias() != null) {
      name = identifier(item.getAlias().getName());
    } else if (term.isColumn()) {
      name = term.columns().get(0).column;
    } else if (expression instanceof Function) {
      List<String> parts = ((Function) expression).getMultipartName();
      name = identifier(parts.get(parts.size() - 1));
    } else {
      throw new LadleException(TEXT.get("sql.unnamed", term));
    }
    view.outputs.add(new SimpleImmutableEntry<>(name, term));
  }

  private static Term<Name> star(Expression star) {
    if (!star.toString().endsWith("*")) {
      throw unsupported(star);
    }
    Optional<String> alias =
        star instanceof AllTableColumns
            ? Optional.of(identifier(((AllTableColumns) star).getTable().getName()))
            : Optional.empty();
    Name name = new Name(alias, Name.ALL, star.toString());
    return Term.of(Collections.singletonList(name), name.written, "", "");
  }

  private void condition(@Nullable Expression written, Conditions into) {
    if (written == null) {
      return;
    }
    Expression condition = bare(written);
    if (condition instanceof AndExpression && !((AndExpression) condition).isUseOperator()) {
      condition(((AndExpression) condition).getLeftExpression(), into);
      condition(((AndExpression) condition).getRightExpression(), into);
    } else if (++conditions > MAX_CONDITIONS) {
      throw new LadleException(TEXT.get("sql.too_many_conditions", MAX_CONDITIONS));
    } else if (condition instanceof EqualsTo
        && condition.toString().replaceAll(HOLE + "\\d+" + HOLE, "").equals(" = ")) {
      into.equalities.add(term(condition));
    } else {
      into.others.add(term(condition));
    }
  }

  static Expression bare(Expression expression) {
    return expression instanceof Parenthesis
        ? bare(((Parenthesis) expression).getExpression())
        : expression;
  }

  private Term<Name> term(Expression expression) {
    Term<Name> term =
        Term.of(
            expression.toString(),
            number -> names.get(Integer.parseInt(number)),
            name -> name.written);
    return term.spelt(SignedText.of(expression), withExists(term.toString()));
  }

  /** A name as PostgreSQL reads it: without its quotes, or with A to Z in lower case. */
  private static String identifier(String written) {
    if (written.startsWith("\"")) {
      return written.substring(1, written.length() - 1).replace("\"\"", "\"");
    }
    StringBuilder name = new StringBuilder();
    written.chars().forEach(c -> name.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
    return name.toString();
  }
}
