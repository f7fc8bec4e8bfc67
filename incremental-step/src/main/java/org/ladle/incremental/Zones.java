package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.time.DateTimeException;
import java.time.ZoneId;
import org.ladle.core.LadleException;
import org.ladle.core.Names;
import org.ladle.database.Times;

/** Zones and times as users write them in settings. */
final class Zones {
  private Zones() {}

  static ZoneId parse(String text) {
    try {
      return Names.find(text, ZoneId.getAvailableZoneIds())
          .map(ZoneId::of)
          .orElseGet(() -> ZoneId.of(text).normalized());
    } catch (DateTimeException e) {
      throw new LadleException(TEXT.get("zone.illegal", text), e);
    }
  }

  /** The text, if it is a time that no date style can misread. */
  static String requireIso(String text) {
    if (!Times.isInfinite(text) && !Times.parse(text).isPresent()) {
      throw new LadleException(TEXT.get("value.not_iso", text));
    }
    return text;
  }

  /** A time's text, with this zone's offset if it has none. */
  static String withOffset(String text, ZoneId zone) {
    return Times.parse(text)
        .filter(time -> !time.offset().isPresent())
        .map(time -> Times.format(time.wall(), zone.getRules().getOffset(time.wall()).getId()))
        .orElse(text);
  }
}
