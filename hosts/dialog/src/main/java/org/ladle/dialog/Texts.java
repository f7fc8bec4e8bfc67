package org.ladle.dialog;

import org.jspecify.annotations.Nullable;
import org.ladle.core.Messages;

/** The dialog's own texts. */
final class Texts {
  private static final Messages MESSAGES = Messages.of(Texts.class);

  private Texts() {}

  static String get(String key, @Nullable Object... arguments) {
    return MESSAGES.get(key, arguments);
  }
}
