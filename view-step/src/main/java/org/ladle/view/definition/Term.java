package org.ladle.view.definition;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** An SQL expression with holes where it names columns. */
public final class Term<C> {
  private final List<String> texts;
  private final List<C> columns;
  private final String written;

  /** There is a text before each column, and one after the last. */
  Term(List<String> texts, List<C> columns, String written) {
    this.texts = texts;
    this.columns = Collections.unmodifiableList(columns);
    this.written = written;
  }

  public List<C> columns() {
    return columns;
  }

  /** Whether it is one column and nothing else. */
  public boolean isColumn() {
    return columns.size() == 1 && texts.get(0).isEmpty() && texts.get(1).isEmpty();
  }

  public String sql(Function<C, String> nameOf) {
    StringBuilder sql = new StringBuilder(texts.get(0));
    for (int i = 0; i < columns.size(); i++) {
      sql.append(nameOf.apply(columns.get(i))).append(texts.get(i + 1));
    }
    return sql.toString();
  }

  <D> Term<D> map(Function<C, D> resolve) {
    List<D> resolved = new ArrayList<>();
    columns.forEach(column -> resolved.add(resolve.apply(column)));
    return new Term<>(texts, resolved, written);
  }

  /** As the user wrote it, but for spacing. */
  @Override
  public String toString() {
    return written;
  }
}
