package org.ladle.view.algorithm;

/** An immutable bag of rows over some aliases of a view. Each row carries a signed count. */
public interface Rows<R extends Rows<R>> {
  /** Whether it is known, without any work, to hold no row. */
  boolean isEmpty();

  /** The join with rows over other aliases. Counts multiply. */
  R join(R other);

  R plus(R other);

  R negated();

  default R minus(R other) {
    return plus(other.negated());
  }

  /** The rows with a positive count. */
  R inserted();

  /** The rows with a negative count. */
  R deleted();

  /** The rows that hold none of the primary keys of these rows of one alias. */
  R withoutKeysOf(R rows);
}
