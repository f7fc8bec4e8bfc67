package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.List;
import java.util.regex.Pattern;
import org.ladle.core.LadleException;
import org.ladle.database.Column;

/** Keeps out the values that a driver or a host holds as objects without a text. */
final class DriverObjects {
  /** What {@code Object.toString} gives, for a class in a package or for an array. */
  private static final Pattern JAVA_NAME =
      Pattern.compile("(?:(?:[a-z][\\w$]*+\\.)++[A-Z][\\w$]*+|\\[++[A-Z][\\w$.;]*+)@[0-9a-f]{1,8}");

  private DriverObjects() {}

  static String refusal(Column field) {
    return TEXT.get("type.unreadable", field.name(), field.type().name());
  }

  static void requireReadable(List<Column> fields) {
    for (Column field : fields) {
      if (field.type().isUnreadable()) {
        throw new LadleException(refusal(field));
      }
    }
  }

  /** An object's text, unless it is only the object's name. */
  static String text(String text) {
    if (JAVA_NAME.matcher(text).matches()) {
      throw new Conversion.Unfit(TEXT.get("value.java_object", text));
    }
    return text;
  }
}
