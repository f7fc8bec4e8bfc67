package org.ladle.core.row;

import org.jspecify.annotations.Nullable;

/** The host's own description of an incoming field. Its adapter gets it back in output layouts. */
public interface HostField {
  /** Whether rows hold something other than the value itself: unconverted bytes, or an index. */
  boolean isEncoded();

  /** The value for what an encoded row holds; null where the host reads it as NULL. */
  @Nullable Object decode(Object stored);

  /** The decimal symbol, or empty. The hosts give the JVM's to fields for which none was set. */
  default String decimalSymbol() {
    return "";
  }

  /** The grouping symbol, or empty; likewise. */
  default String groupingSymbol() {
    return "";
  }

  /** What the currency sign in the format stands for, or empty. */
  default String currencySymbol() {
    return "";
  }
}
