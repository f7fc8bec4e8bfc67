package org.ladle.view.postgres;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/** Short names for long definitions. */
final class Digest {
  private Digest() {}

  /** 32 hexadecimal digits. */
  static String of(List<String> texts) {
    byte[] bytes = String.join("\0", texts).getBytes(StandardCharsets.UTF_8);
    return UUID.nameUUIDFromBytes(bytes).toString().replace("-", "");
  }
}
