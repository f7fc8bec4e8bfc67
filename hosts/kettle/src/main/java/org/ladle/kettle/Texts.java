package org.ladle.kettle;

import org.jspecify.annotations.Nullable;
import org.ladle.core.Messages;

/** The adapter's own texts. */
public final class Texts {
  private static final Messages MESSAGES = Messages.of(Texts.class);

  private Texts() {}

  public static String get(String key, @Nullable Object... arguments) {
    return MESSAGES.get(key, arguments);
  }
}
