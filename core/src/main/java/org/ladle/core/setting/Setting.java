package org.ladle.core.setting;

import static java.util.stream.Collectors.toList;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.Messages;

/** One value of a step, or one column of a {@link TableSetting}. */
public final class Setting<T> extends Declared {
  /** What the value is, and so which widget edits it. */
  public enum Kind {
    /** One line of free text. */
    TEXT,
    /** Several lines of SQL. */
    SQL,
    /** The name of a field, schema, table or column; the step's advisor offers a list. */
    NAME,
    BOOLEAN,
    CHOICE,
    /** The name of one of the host's database connections. */
    CONNECTION,
    /** The name of a step that gets rows over a target hop. */
    STEP
  }

  private final Kind kind;
  private final List<String> choices;
  private final Function<String, T> parser;
  private final @Nullable T fallback;
  private final boolean required;

  private Setting(String name, Kind kind, List<String> choices, Function<String, T> parser) {
    super(name, settings -> true);
    this.kind = kind;
    this.choices = choices;
    this.parser = parser;
    this.fallback = null;
    this.required = false;
  }

  private Setting(
      Setting<T> base, @Nullable T fallback, boolean required, Predicate<Settings> condition) {
    super(base.name(), condition);
    this.kind = base.kind;
    this.choices = base.choices;
    this.parser = base.parser;
    this.fallback = fallback;
    this.required = required;
  }

  public static Setting<String> text(String name) {
    return plain(name, Kind.TEXT);
  }

  public static Setting<String> sql(String name) {
    return plain(name, Kind.SQL);
  }

  public static Setting<String> named(String name) {
    return plain(name, Kind.NAME);
  }

  public static Setting<String> connection(String name) {
    return plain(name, Kind.CONNECTION);
  }

  public static Setting<String> step(String name) {
    return plain(name, Kind.STEP);
  }

  private static Setting<String> plain(String name, Kind kind) {
    return new Setting<>(name, kind, Collections.emptyList(), text -> text);
  }

  /** Text that the parser reads, or refuses by a {@link LadleException} naming the legal forms. */
  public static <T> Setting<T> parsed(String name, Function<String, T> parser) {
    return new Setting<>(name, Kind.TEXT, Collections.emptyList(), parser);
  }

  /** A Y or N, by default N. */
  public static Setting<Boolean> flag(String name) {
    return new Setting<>(name, Kind.BOOLEAN, Arrays.asList("Y", "N"), Setting::parseFlag)
        .orElse(false);
  }

  public static Setting<Integer> integer(String name, int min, int max) {
    return parsed(name, text -> parseInteger(text, min, max));
  }

  public static Setting<Integer> percent(String name) {
    return integer(name, 0, 100);
  }

  /** One of an enum's constants, stored in lower case. Its label is {@code setting.NAME.VALUE}. */
  public static <E extends Enum<E>> Setting<E> choice(String name, Class<E> type) {
    List<E> constants = Arrays.asList(type.getEnumConstants());
    List<String> choices = constants.stream().map(Setting::stored).collect(toList());
    return new Setting<>(
        name,
        Kind.CHOICE,
        Collections.unmodifiableList(choices),
        text -> {
          int index = choices.indexOf(text.toLowerCase(Locale.ROOT));
          if (index < 0) {
            throw unknownChoice(text, choices);
          }
          return constants.get(index);
        });
  }

  public Setting<T> orElse(T value) {
    return new Setting<>(this, value, required, condition);
  }

  /** It must have a value wherever it applies. */
  public Setting<T> required() {
    return new Setting<>(this, fallback, true, condition);
  }

  /** It applies only where the other setting has a value that passes. Conditions add up. */
  public <V> Setting<T> onlyWhen(Setting<V> other, Predicate<V> test) {
    return onlyWhen(passes(other, test));
  }

  public Setting<T> onlyWhen(Predicate<Settings> test) {
    return new Setting<>(this, fallback, required, condition.and(test));
  }

  public Kind kind() {
    return kind;
  }

  /** The legal stored values of a choice or a boolean; otherwise empty. */
  public List<String> choices() {
    return choices;
  }

  public boolean isRequired() {
    return required;
  }

  /** The default as it would be stored, or empty text. */
  public String defaultText() {
    return fallback == null ? "" : stored(fallback);
  }

  Optional<T> fallback() {
    return Optional.ofNullable(fallback);
  }

  T parse(String text) {
    return parser.apply(text);
  }

  /** A value as it is stored. */
  public static String stored(Object value) {
    if (value instanceof Boolean) {
      return (Boolean) value ? "Y" : "N";
    }
    return value instanceof Enum<?>
        ? ((Enum<?>) value).name().toLowerCase(Locale.ROOT)
        : value.toString();
  }

  private static Boolean parseFlag(String text) {
    if (text.matches("(?i)y|yes|true")) {
      return true;
    }
    if (text.matches("(?i)n|no|false")) {
      return false;
    }
    throw unknownChoice(text, Arrays.asList("Y", "N"));
  }

  private static LadleException unknownChoice(String text, List<String> legal) {
    return new LadleException(Messages.CORE.get("value.unknown", text, String.join(", ", legal)));
  }

  private static Integer parseInteger(String text, int min, int max) {
    if (text.matches("[-+]?[0-9]{1,18}")) {
      long value = Long.parseLong(text);
      if (value >= min && value <= max) {
        return (int) value;
      }
    }
    throw new LadleException(Messages.CORE.get("value.not_integer", text, min, max));
  }
}
