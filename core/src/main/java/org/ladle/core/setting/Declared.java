package org.ladle.core.setting;

import java.util.function.Predicate;

/**
 * Something that a user sets on a step: a {@link Setting} or a {@link TableSetting}. Its label and
 * help are the step's messages {@code setting.NAME} and {@code setting.NAME.help}.
 */
public abstract class Declared {
  private final String name;
  final Predicate<Settings> condition;

  Declared(String name, Predicate<Settings> condition) {
    this.name = name;
    this.condition = condition;
  }

  /** The condition that another setting has a value which passes the test. */
  static <V> Predicate<Settings> passes(Setting<V> other, Predicate<V> test) {
    return settings -> settings.find(other).filter(test).isPresent();
  }

  /** The XML element and repository attribute. It is a stored format. */
  public final String name() {
    return name;
  }

  @Override
  public final String toString() {
    return name;
  }
}
