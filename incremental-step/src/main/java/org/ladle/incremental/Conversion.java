package org.ladle.incremental;

/** Makes a value's text fit a column of another type, without changing the value. */
@FunctionalInterface
interface Conversion {
  /**
   * The text to store.
   *
   * @throws Unfit where the column cannot hold the value exactly
   */
  String apply(String text);

  /** A value that cannot arrive exactly. It is common in dirty data, so it has no stack trace. */
  final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unfit(String cause) {
      super(cause, null, false, false);
    }
  }
}
