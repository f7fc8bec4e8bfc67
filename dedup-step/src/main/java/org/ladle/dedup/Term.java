package org.ladle.dedup;

import java.util.Optional;
import java.util.regex.Pattern;
import org.ladle.core.Names;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.Declared;

/** One field of the filter's order, as the settings name it. */
final class Term {
  /** What a field decides, in the order in which the roles follow each other. */
  enum Role {
    /** The rows among which timestamps compete: a key, or a group. */
    SCOPE,
    TIMESTAMP,
    /** The key inside a delivery. */
    MEMBER,
    TIE_BREAKER
  }

  /** A name that needs no quotes, or a variable that a dialog has left in place. */
  private static final Pattern PLAIN_NAME =
      Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*|\\$\\{[\\w.]+}");

  final Declared setting;
  final Role role;
  final String name;
  final boolean descending;
  final boolean ignoreCase;
  final boolean trim;

  private Term(
      Declared setting,
      Role role,
      String name,
      boolean descending,
      boolean ignoreCase,
      boolean trim) {
    this.setting = setting;
    this.role = role;
    this.name = name;
    this.descending = descending;
    this.ignoreCase = ignoreCase;
    this.trim = trim;
  }

  static Term key(Declared setting, Role role, String name, boolean ignoreCase, boolean trim) {
    return new Term(setting, role, name, false, ignoreCase, trim);
  }

  static Term rank(Declared setting, Role role, String name, boolean descending) {
    return new Term(setting, role, name, descending, false, false);
  }

  /** Whether equal values need only be adjacent, in any order. */
  boolean isKey() {
    return role == Role.SCOPE || role == Role.MEMBER;
  }

  /** The type of its field, if the layout has that. */
  Optional<FieldType> typeIn(RowLayout layout) {
    return Names.find(name, layout.fields(), Field::name).map(Field::type);
  }

  boolean mayBeText(RowLayout layout) {
    return typeIn(layout).orElse(FieldType.STRING) == FieldType.STRING;
  }

  /** This term under the field's exact name, without the options that only text has. */
  Term on(String field, boolean text) {
    return new Term(setting, role, field, descending, ignoreCase && text, trim && text);
  }

  /** Its part of an ORDER BY clause; {@code byCode} asks for the order of character codes. */
  String sql(boolean byCode) {
    String sql = PLAIN_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"';
    if (isKey()) {
      String trimmed = trim ? "TRIM(" + sql + ")" : sql;
      return ignoreCase ? "LOWER(" + trimmed + ")" : trimmed;
    }
    return sql
        + (byCode ? " COLLATE \"C\"" : "")
        + (descending ? " DESC NULLS LAST" : " ASC NULLS FIRST");
  }
}
