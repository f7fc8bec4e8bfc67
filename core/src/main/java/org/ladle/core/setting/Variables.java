package org.ladle.core.setting;

import org.jspecify.annotations.Nullable;

/** The host's variables and parameters. */
@FunctionalInterface
public interface Variables {
  /** The value as it was set, or null if there is no such variable. */
  @Nullable String get(String name);
}
