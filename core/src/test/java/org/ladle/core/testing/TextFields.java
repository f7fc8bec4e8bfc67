package org.ladle.core.testing;

import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.HostField;

/** String fields as a host's file input describes them. */
public final class TextFields {
  private TextFields() {}

  public static Field of(String name, String format, String decimal, String grouping) {
    return Field.fromHost(name, FieldType.STRING, format, new Symbols(decimal, grouping, "€"));
  }

  private record Symbols(String decimalSymbol, String groupingSymbol, String currencySymbol)
      implements HostField {
    @Override
    public boolean isEncoded() {
      return false;
    }

    @Override
    public Object decode(Object stored) {
      return stored;
    }
  }
}
