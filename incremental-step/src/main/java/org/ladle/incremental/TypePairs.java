package org.ladle.incremental;

import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;

/** The pairs of types for which there is a rule. {@link Conversions} checks their values. */
final class TypePairs {
  private TypePairs() {}

  static boolean hasRule(ColumnType from, ColumnType to) {
    if (from.family() == Family.BINARY || to.family() == Family.BINARY) {
      return from.family() == to.family();
    }
    if (from.name().equals(to.name()) || isFreeText(from) || isFreeText(to)) {
      return true;
    }
    if (hasParts(from) || hasParts(to)) {
      return haveOneShape(from, to) && partsHaveRule(from, to);
    }
    // An extension's type is known only by its text.
    return !from.isBuiltIn() || !to.isBuiltIn() || areOfAKind(from, to);
  }

  private static boolean areOfAKind(ColumnType from, ColumnType to) {
    if (to.is("json", "jsonb")) {
      return from.is("json", "jsonb", "bool") || from.family().isNumber();
    }
    if (isNumeric(to) || Conversions.isBits(to)) {
      return (isNumeric(from) && !from.is("money")) || from.is("bit", "varbit", "json", "jsonb");
    }
    if (to.family() == Family.TIME) {
      return from.is("time", "timetz", "timestamp", "timestamptz", "interval");
    }
    if (to.family().isCalendar()) {
      return from.family().isCalendar();
    }
    return (from.is("time") && to.is("interval"))
        || (from.is("inet", "cidr") && to.is("inet", "cidr"))
        || (from.is("macaddr", "macaddr8") && to.is("macaddr", "macaddr8"));
  }

  /** Whether its values are numbers; a truth value is 1 or 0. */
  static boolean isNumeric(ColumnType type) {
    return type.family().isNumber() || type.is("bool", "money", "oid", "xid", "xid8", "cid");
  }

  /** Whether its values are any text, which another type may read and any type can write. */
  static boolean isFreeText(ColumnType type) {
    return type.family() == Family.TEXT || type.isEnum() || type.is("xml", "char");
  }

  static boolean hasParts(ColumnType type) {
    return type.isArray() || type.isRange() || type.isComposite();
  }

  private static boolean haveOneShape(ColumnType from, ColumnType to) {
    return from.isArray() == to.isArray()
        && from.isRange() == to.isRange()
        && from.isComposite() == to.isComposite();
  }

  /** The source's zone is not applied to times within an array or a range. */
  private static boolean partsHaveRule(ColumnType whole, ColumnType otherWhole) {
    ColumnType from = whole.element().orElse(ColumnType.TEXT);
    ColumnType to = otherWhole.element().orElse(ColumnType.TEXT);
    boolean crossesZones =
        from.family().isCalendar()
            && to.family().isCalendar()
            && from.is("timestamptz") != to.is("timestamptz");
    return !crossesZones && hasRule(from, to);
  }
}
