package org.ladle.view.definition;

import static org.ladle.view.definition.Group.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Parenthesis;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.SimpleNode;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statements;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.view.definition.ParsedView.From;
import org.ladle.view.definition.ParsedView.Name;

/** Reads one view's SQL with JSqlParser, and refuses by name what cannot be maintained. */
final class ViewParser {
  /** Stands around a column's number in printed expressions. PostgreSQL takes it in no text. */
  private static final String HOLE = "\0";

  private static final Pattern QUOTED_OR_LINE_END =
      Pattern.compile("'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|\\n");

  /**
   * Past this depth of parentheses and CASEs, the library's thorough mode takes exponential time.
   */
  private static final int THOROUGH_DEPTH = 6;

  private static final int MAX_DEPTH = 12;
  private static final int MAX_CHARACTERS = 50_000;
  private static final int MAX_CONDITIONS = 500;
  private static final Pattern NESTING =
      Pattern.compile(
          "'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|(\\(|\\bcase\\b)|(\\)|(?<!\\.)\\bend\\b)",
          Pattern.CASE_INSENSITIVE);

  private final ParsedView view = new ParsedView();
  private final List<Name> names = new ArrayList<>();
  private final List<SimpleNode> nodes = new ArrayList<>();

  ParsedView parse(String sql) {
    PlainSelect select = select(sql);
    refuseClauses(select);
    List<Join> joins = select.getJoins() == null ? new ArrayList<>() : select.getJoins();
    joins.forEach(ViewParser::refuseUnlessInner);
    from(select.getFromItem());
    joins.forEach(join -> from(join.getRightItem()));
    nodes.forEach(node -> makeHole(node.jjtGetValue()));
    select.getSelectItems().forEach(this::output);
    joins.forEach(join -> join.getOnExpressions().forEach(this::condition));
    if (select.getWhere() != null) {
      condition(select.getWhere());
    }
    if (view.equalities.size() + view.otherConditions.size() > MAX_CONDITIONS) {
      throw new LadleException(TEXT.get("sql.too_many_conditions", MAX_CONDITIONS));
    }
    return view;
  }

  private PlainSelect select(String sql) {
    if (sql.length() > MAX_CHARACTERS) {
      throw new LadleException(TEXT.get("sql.too_long", MAX_CHARACTERS));
    }
    int depth = depth(sql);
    if (depth > MAX_DEPTH) {
      throw new LadleException(TEXT.get("sql.too_deep", MAX_DEPTH));
    }
    CCJSqlParser parser =
        CCJSqlParserUtil.newParser(indented(sql.replace(HOLE, "")))
            .withAllowComplexParsing(depth <= THOROUGH_DEPTH);
    Statements statements;
    try {
      statements = parser.Statements();
    } catch (ParseException | TokenMgrException e) {
      String place = LadleException.describe(e).split("Was expecting", -1)[0];
      throw new LadleException(TEXT.get("sql.unreadable", place.trim().replaceAll("\\s+", " ")), e);
    }
    if (statements.size() == 1 && statements.get(0) instanceof SetOperationList) {
      throw unsupported(((SetOperationList) statements.get(0)).getOperation(0));
    }
    if (statements.size() != 1 || !(statements.get(0) instanceof PlainSelect)) {
      throw new LadleException(TEXT.get("sql.not_select"));
    }
    collect((SimpleNode) parser.getASTRoot());
    return (PlainSelect) statements.get(0);
  }

  private static int depth(String sql) {
    int depth = 0;
    int deepest = 0;
    for (Matcher token = NESTING.matcher(sql); token.find(); ) {
      depth += token.group(1) != null ? 1 : token.group(2) != null ? -1 : 0;
      deepest = Math.max(deepest, depth);
    }
    return deepest;
  }

  /** The library takes empty lines for the end of a statement, unless they hold a space. */
  private static String indented(String sql) {
    Matcher matcher = QUOTED_OR_LINE_END.matcher(sql);
    StringBuffer result = new StringBuffer();
    while (matcher.find()) {
      matcher.appendReplacement(result, matcher.group().equals("\n") ? "\n " : "$0");
    }
    return matcher.appendTail(result).toString();
  }

  /** The library's visitors leave out some kinds of expression; its syntax tree does not. */
  private void collect(SimpleNode node) {
    nodes.add(node);
    for (int i = 0; i < node.jjtGetNumChildren(); i++) {
      collect((SimpleNode) node.jjtGetChild(i));
    }
  }

  private void refuseClauses(PlainSelect select) {
    refuse(select.getWithItemsList(), "WITH");
    refuse(select.getDistinct(), "DISTINCT");
    refuse(select.getGroupBy(), "GROUP BY");
    refuse(select.getHaving(), "HAVING");
    refuse(select.getOrderByElements(), "ORDER BY");
    refuse(select.getLimit(), "LIMIT");
    refuse(select.getOffset(), "OFFSET");
    refuse(select.getFetch(), "FETCH");
    refuse(select.getIntoTables(), "INTO");
    for (SimpleNode node : nodes) {
      Object value = node.jjtGetValue();
      if (value instanceof ParenthesedSelect
          || (value instanceof PlainSelect && !value.equals(select))) {
        throw new LadleException(TEXT.get("sql.subquery", value));
      }
    }
    if (select.getFromItem() == null) {
      throw new LadleException(TEXT.get("sql.not_select"));
    }
    String understood =
        new PlainSelect()
            .withSelectItems(select.getSelectItems())
            .withFromItem(select.getFromItem())
            .withJoins(select.getJoins())
            .withWhere(select.getWhere())
            .toString();
    String whole = select.toString();
    if (!whole.equals(understood)) {
      throw unsupported(
          whole.startsWith(understood) ? whole.substring(understood.length()) : whole);
    }
  }

  private static void refuse(@Nullable Object clause, String name) {
    if (clause != null) {
      throw unsupported(name);
    }
  }

  private static void refuseUnlessInner(Join join) {
    if (join.isNatural() || !join.getUsingColumns().isEmpty()) {
      throw new LadleException(TEXT.get("sql.needs_on", join.isNatural() ? "NATURAL" : "USING"));
    }
    String text = join.toString();
    String kind = text.substring(0, text.indexOf(join.getRightItem().toString())).trim();
    if (!kind.matches("((INNER |CROSS )?JOIN)?")) {
      throw unsupported(kind);
    }
  }

  private static LadleException unsupported(Object construct) {
    return new LadleException(TEXT.get("sql.unsupported", construct.toString().trim()));
  }

  private void from(FromItem item) {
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
    if (view.tables.stream().anyMatch(other -> other.alias.equals(alias))) {
      throw new LadleException(TEXT.get("sql.alias_twice", alias));
    }
    view.tables.add(
        new From(
            identifier(parts.get(parts.size() - 1)),
            parts.size() == 3 ? Optional.of(identifier(parts.get(1))) : Optional.empty(),
            identifier(parts.get(0)),
            alias));
  }

  private void makeHole(@Nullable Object value) {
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
    column.setTable(null);
    column.setColumnName(HOLE + (names.size() - 1) + HOLE);
  }

  private void output(SelectItem<?> item) {
    if (item.getExpression() instanceof AllColumns) {
      throw new LadleException(TEXT.get("sql.star", item));
    }
    Term<Name> term = term(item.getExpression());
    if (item.getAlias() == null && !term.isColumn()) {
      throw new LadleException(TEXT.get("sql.unnamed", term));
    }
    String name =
        item.getAlias() == null
            ? term.columns().get(0).column
            : identifier(item.getAlias().getName());
    if (view.outputs.put(name, term) != null) {
      throw new LadleException(TEXT.get("sql.output_twice", name));
    }
  }

  private void condition(Expression condition) {
    if (condition instanceof Parenthesis) {
      condition(((Parenthesis) condition).getExpression());
    } else if (condition instanceof AndExpression && !((AndExpression) condition).isUseOperator()) {
      condition(((AndExpression) condition).getLeftExpression());
      condition(((AndExpression) condition).getRightExpression());
    } else if (condition instanceof EqualsTo
        && condition.toString().replaceAll(HOLE + "\\d+" + HOLE, "").equals(" = ")) {
      view.equalities.add(term(condition));
    } else {
      view.otherConditions.add(term(condition));
    }
  }

  private Term<Name> term(Expression expression) {
    String[] parts = expression.toString().split(HOLE, -1);
    List<String> texts = new ArrayList<>();
    List<Name> columns = new ArrayList<>();
    for (int i = 0; i < parts.length; i++) {
      if (i % 2 == 0) {
        texts.add(parts[i]);
      } else {
        columns.add(names.get(Integer.parseInt(parts[i])));
        parts[i] = columns.get(columns.size() - 1).written;
      }
    }
    return new Term<>(texts, columns, String.join("", parts));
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
