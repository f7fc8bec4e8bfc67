package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.function.Predicate;

/** Makes a value's text fit a column of another type, without changing the value. */
@FunctionalInterface
interface Conversion {
  /**
   * The text to store.
   *
   * @throws Unfit where the column cannot hold the value exactly
   */
  String apply(String text);

  default Conversion andThen(Conversion next) {
    return text -> next.apply(apply(text));
  }

  /** Lets text pass as it is, or refuses it as one that the type would make another value of. */
  static Conversion only(Predicate<String> fits, Object type) {
    return text -> {
      if (!fits.test(text)) {
        throw new Unfit(TEXT.get("value.changes", text, type));
      }
      return text;
    };
  }

  static Unfit rounds(String text, Object type) {
    return new Unfit(TEXT.get("value.rounds", text, type));
  }

  /** A value that cannot arrive exactly. It is common in dirty data, so it has no stack trace. */
  final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unfit(String cause) {
      super(cause, null, false, false);
    }
  }
}
