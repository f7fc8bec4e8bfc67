package org.ladle.database;

import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * A PostgreSQL type with its length or precision. A domain stands as its base type, and a type of
 * another database as the nearest that holds its values.
 */
public final class ColumnType {
  /** The groups of types whose values Ladle has to understand. */
  public enum Family {
    INTEGER,
    DECIMAL,
    FLOAT,
    TEXT,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    TIME,
    BINARY,
    OTHER;

    public boolean isNumber() {
      return this == INTEGER || this == DECIMAL || this == FLOAT;
    }

    /** Whether values are days or points in time. */
    public boolean isCalendar() {
      return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
    }
  }

  /** Two categories that PostgreSQL does not have. */
  private static final char LARGE_OBJECT = 'l';

  private static final char UNREADABLE = 'u';

  public static final ColumnType TEXT = builtIn("text", "text", 'S');
  public static final ColumnType INTEGER = builtIn("integer", "int4", 'N');
  public static final ColumnType BIGINT = builtIn("bigint", "int8", 'N');
  public static final ColumnType NUMERIC = builtIn("numeric", "numeric", 'N');
  public static final ColumnType DOUBLE = builtIn("double precision", "float8", 'N');
  public static final ColumnType BOOLEAN = builtIn("boolean", "bool", 'B');
  public static final ColumnType TIMESTAMP =
      builtIn("timestamp without time zone", "timestamp", 'D');
  public static final ColumnType TIMESTAMPTZ =
      builtIn("timestamp with time zone", "timestamptz", 'D');
  public static final ColumnType BYTEA = builtIn("bytea", "bytea", 'U');
  public static final ColumnType INET = builtIn("inet", "inet", 'I');
  public static final ColumnType TEXT_ARRAY = builtIn("text[]", "_text", 'A');

  public static final ColumnType DATE = builtIn("date", "date", 'D');
  static final ColumnType REAL = builtIn("real", "float4", 'N');
  static final ColumnType UUID = builtIn("uuid", "uuid", 'U');

  /** An enum that has no name of its own. */
  static final ColumnType LABEL = builtIn("text", "text", 'E');

  /** Text that a driver holds as an object. */
  static final ColumnType CLOB = builtIn("text", "text", LARGE_OBJECT);

  private static final int MOST_CHARACTERS = 10_485_760;
  private static final int MOST_DIGITS = 1000;

  /** What PostgreSQL adds to a length or a numeric's precision and scale in a type modifier. */
  static final int MODIFIER_OFFSET = 4;

  private final String sql;
  private final String name;
  private final char category;
  private final int modifier;
  private final boolean builtIn;
  private final Family family;
  private final Dialect dialect;

  ColumnType(String sql, String name, char category, int modifier, boolean builtIn) {
    this(sql, name, category, modifier, builtIn, Dialect.postgres());
  }

  private ColumnType(
      String sql, String name, char category, int modifier, boolean builtIn, Dialect dialect) {
    this.dialect = dialect;
    this.sql = sql;
    this.name = name;
    this.category = category;
    this.modifier = modifier;
    this.builtIn = builtIn;
    this.family =
        category == 'S' || category == LARGE_OBJECT
            ? Family.TEXT
            : builtIn ? familyOf(name) : Family.OTHER;
  }

  private static ColumnType builtIn(String sql, String name, char category) {
    return new ColumnType(sql, name, category, -1, true);
  }

  /** Text of at most this many characters; any text where that is no usable limit. */
  static ColumnType varchar(int length) {
    boolean limited = length > 0 && length <= MOST_CHARACTERS;
    return limited
        ? new ColumnType(
            "character varying(" + length + ")", "varchar", 'S', length + MODIFIER_OFFSET, true)
        : TEXT;
  }

  /**
   * A type whose values the driver gives only as objects of its own. It keeps the driver's name.
   */
  static ColumnType unreadable(String name) {
    return new ColumnType("text", name, UNREADABLE, -1, false);
  }

  public static ColumnType numeric(int precision, int scale) {
    if (precision <= 0 || precision > MOST_DIGITS || scale < 0 || scale > precision) {
      return NUMERIC;
    }
    return new ColumnType(
        "numeric(" + precision + "," + scale + ")",
        "numeric",
        'N',
        ((precision << 16) | scale) + MODIFIER_OFFSET,
        true);
  }

  /** A time, timestamp or timestamptz with this many digits after the second's point. */
  static ColumnType time(String name, int digits) {
    int modifier = digits >= 0 && digits < 6 ? digits : -1;
    String zone = name.endsWith("tz") ? " with time zone" : " without time zone";
    return new ColumnType(
        name.replace("tz", "") + (modifier < 0 ? "" : "(" + modifier + ")") + zone,
        name,
        'D',
        modifier,
        true);
  }

  /** The same type for a column in a database of this dialect. */
  public ColumnType in(Dialect other) {
    return new ColumnType(sql, name, category, modifier, builtIn, other);
  }

  /** The type of a time or a whole number without the limits that would round or refuse it. */
  public ColumnType unlimited() {
    if (family == Family.DATE) {
      return this;
    }
    return (family.isCalendar() ? time(name, 6) : BIGINT).in(dialect);
  }

  public Dialect dialect() {
    return dialect;
  }

  /** All the digits of a {@code numeric(p, s)}. */
  OptionalInt precision() {
    return family == Family.DECIMAL && hasModifier()
        ? OptionalInt.of((modifier - MODIFIER_OFFSET) >> 16)
        : OptionalInt.empty();
  }

  private static Family familyOf(String name) {
    switch (name) {
      case "int2":
      case "int4":
      case "int8":
        return Family.INTEGER;
      case "numeric":
        return Family.DECIMAL;
      case "float4":
      case "float8":
        return Family.FLOAT;
      case "bool":
        return Family.BOOLEAN;
      case "date":
        return Family.DATE;
      case "timestamp":
        return Family.TIMESTAMP;
      case "timestamptz":
        return Family.TIMESTAMPTZ;
      case "time":
      case "timetz":
        return Family.TIME;
      case "bytea":
        return Family.BINARY;
      default:
        return Family.OTHER;
    }
  }

  /** As written in a column definition or a cast, such as {@code character varying(3)}. */
  public String sql() {
    return sql;
  }

  /** The catalog's name, such as {@code varchar}. */
  public String name() {
    return name;
  }

  public Family family() {
    return family;
  }

  /** Whether every PostgreSQL database has it. */
  public boolean isBuiltIn() {
    return builtIn;
  }

  public boolean isArray() {
    return category == 'A';
  }

  public boolean isEnum() {
    return category == 'E';
  }

  public boolean isRange() {
    return category == 'R';
  }

  public boolean isComposite() {
    return category == 'C' || name.equals("record");
  }

  /** Whether its values have no text that is known to be exact. */
  public boolean isUnreadable() {
    return category == UNREADABLE;
  }

  public boolean isLargeObject() {
    return category == LARGE_OBJECT;
  }

  /** Whether it is one of these built-in types, by their names in the catalog. */
  public boolean is(String... names) {
    return builtIn && Arrays.asList(names).contains(name);
  }

  /** The type of a built-in array's elements, or of a built-in range's bounds. */
  public Optional<ColumnType> element() {
    if (builtIn && isRange()) {
      String bound = name.replaceFirst("(multi)?range$", "");
      return Stream.of(INTEGER, BIGINT, NUMERIC, DATE, TIMESTAMP, TIMESTAMPTZ)
          .filter(type -> type.name.replace("timestamp", "ts").startsWith(bound))
          .findFirst();
    }
    if (!builtIn || !isArray() || !name.startsWith("_")) {
      return Optional.empty();
    }
    char kind =
        name.matches("_(text|varchar|bpchar|name)") ? 'S' : name.endsWith("range") ? 'R' : 'U';
    return Optional.of(
        new ColumnType(sql.replace("[]", ""), name.substring(1), kind, modifier, true));
  }

  public boolean hasModifier() {
    return modifier >= 0;
  }

  /** Whether values can be sorted, and so be keys. */
  public boolean isOrdered() {
    return category != 'G' && !name.matches("_?(json|xml|jsonpath)");
  }

  /** The most characters of a {@code varchar(n)} or {@code char(n)}. */
  public OptionalInt length() {
    return family == Family.TEXT && hasModifier()
        ? OptionalInt.of(modifier - MODIFIER_OFFSET)
        : OptionalInt.empty();
  }

  /** The digits after the point, of a number or of a time's seconds, where they are limited. */
  public OptionalInt scale() {
    switch (family) {
      case INTEGER:
      case DATE:
        return OptionalInt.of(0);
      case DECIMAL:
        // The scale is the modifier's lowest eleven bits, with a sign.
        return hasModifier()
            ? OptionalInt.of(((modifier - MODIFIER_OFFSET) << 21) >> 21)
            : OptionalInt.empty();
      case TIMESTAMP:
      case TIMESTAMPTZ:
      case TIME:
        return OptionalInt.of(hasModifier() ? modifier : 6);
      default:
        return OptionalInt.empty();
    }
  }

  /** A constant of this type. */
  public String literal(String text) {
    return dialect.literal(this, text);
  }

  public String cast(String expression) {
    return dialect.cast(this, expression);
  }

  @Override
  public String toString() {
    return sql;
  }
}
