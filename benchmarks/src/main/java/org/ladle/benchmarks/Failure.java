package org.ladle.benchmarks;

/** A wrong argument, a run that failed, or a wrong result. */
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Failure(String message) {
    super(message);
  }

  static void expect(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new Failure("Wrong result: %s is %s, not %s.".formatted(what, actual, expected));
    }
  }
}
