package org.ladle.view.definition;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** An SQL expression with holes where it names columns. */
public final class Term<C> {
  private final List<String> texts;
  private final List<String> signed;
  private final List<C> columns;
  private final String written;

  /** There is a text before each column, and one after the last: to be run, and to be signed. */
  Term(List<String> texts, List<String> signed, List<C> columns, String written) {
    this.texts = texts;
    this.signed = signed;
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
    return filled(texts, nameOf);
  }

  /** Its spelling in a signature, which stays the same from release to release. */
  public String signed(Function<C, String> nameOf) {
    return filled(signed, nameOf);
  }

  private String filled(List<String> between, Function<C, String> nameOf) {
    StringBuilder sql = new StringBuilder(between.get(0));
    for (int i = 0; i < columns.size(); i++) {
      sql.append(nameOf.apply(columns.get(i))).append(between.get(i + 1));
    }
    return sql.toString();
  }

  <D> Term<D> map(Function<C, D> resolve) {
    List<D> resolved = new ArrayList<>();
    columns.forEach(column -> resolved.add(resolve.apply(column)));
    return new Term<>(texts, signed, resolved, written);
  }

  /** As the user wrote it, but for spacing. */
  @Override
  public String toString() {
    return written;
  }
}
