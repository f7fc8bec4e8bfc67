package org.ladle.incremental.value;

import org.ladle.core.Messages;

/** The texts that say why a value does not fit a type. */
public final class ValueMessages {
  public static final Messages VALUES = Messages.of(ValueMessages.class);

  private ValueMessages() {}
}
