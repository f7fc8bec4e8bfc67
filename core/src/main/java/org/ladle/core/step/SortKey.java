package org.ladle.core.step;

/** One field of an order, as the hosts' sort steps take it. They put NULL lowest. */
public final class SortKey {
  private final String field;
  private final boolean ascending;
  private final boolean ignoreCase;

  public SortKey(String field, boolean ascending, boolean ignoreCase) {
    this.field = field;
    this.ascending = ascending;
    this.ignoreCase = ignoreCase;
  }

  public String field() {
    return field;
  }

  public boolean ascending() {
    return ascending;
  }

  public boolean ignoreCase() {
    return ignoreCase;
  }
}
