package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.core.Names;
import org.ladle.database.Catalog;
import org.ladle.database.Session;

/** Time zones between Java and PostgreSQL, which read an offset's sign in opposite ways. */
final class Zones {
  private Zones() {}

  static ZoneId parse(String text) {
    try {
      return named(text).orElseGet(() -> ZoneId.of(text).normalized());
    } catch (DateTimeException e) {
      throw new LadleException(TEXT.get("zone.illegal", text), e);
    }
  }

  /** The server's zone; its present offset where Java does not know the name. */
  static ZoneId ofServer(Session session) {
    String name = new Catalog(session).serverZone();
    return named(name)
        .orElseGet(
            () -> {
              session.set("TimeZone", name);
              return ZoneOffset.ofTotalSeconds(
                  (int) session.number("SELECT extract(timezone FROM now())::int"));
            });
  }

  /** Makes the session read and write zone-less times in this zone. */
  static void use(Session session, ZoneId zone) {
    String name = zone.getId();
    if (zone instanceof ZoneOffset) {
      name =
          zone.equals(ZoneOffset.UTC)
              ? "UTC"
              : "<LOC>" + (name.startsWith("+") ? "-" : "+") + name.substring(1);
    }
    session.set("TimeZone", name);
  }

  private static Optional<ZoneId> named(String name) {
    return Names.find(name, ZoneId.getAvailableZoneIds()).map(ZoneId::of);
  }
}
