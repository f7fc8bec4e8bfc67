package org.ladle.view.definition;

import static org.ladle.view.definition.Group.TEXT;
import static org.ladle.view.definition.Refusals.unsupported;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Parenthesis;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.ladle.core.LadleException;
import org.ladle.view.definition.ParsedView.From;
import org.ladle.view.definition.ParsedView.Name;

/** Finds the tables, columns and conditions in one view's SQL. */
final class ViewParser {
  /** Stands around a column's number in printed expressions. PostgreSQL takes it in no text. */
  private static final String HOLE = "\0";

  private static final int MAX_CONDITIONS = 500;

  private final ParsedView view = new ParsedView();
  private final List<Name> names = new ArrayList<>();

  ParsedView parse(String sql) {
    SyntaxTree tree = SyntaxTree.of(sql.replace(HOLE, ""));
    PlainSelect select = Refusals.onlySelect(tree);
    List<Join> joins = select.getJoins() == null ? new ArrayList<>() : select.getJoins();
    joins.forEach(Refusals::refuseUnlessInner);
    from(select.getFromItem());
    joins.forEach(join -> from(join.getRightItem()));
    tree.parts.forEach(this::makeHole);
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
    String[] signed = SignedText.of(expression).split(HOLE + "\\d+" + HOLE, -1);
    return new Term<>(texts, Arrays.asList(signed), columns, String.join("", parts));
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
