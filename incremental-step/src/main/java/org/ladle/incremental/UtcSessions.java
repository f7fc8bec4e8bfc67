package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ladle.core.setting.Problems;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.Settings;
import org.ladle.database.Session;

/**
 * MySQL sessions run in UTC, the only zone in which every TIMESTAMP has a text. The clock in a
 * user's SQL would then not be the one that the server's other clients see.
 */
final class UtcSessions {
  private static final Pattern LOCAL_CLOCK =
      Pattern.compile(
          "(?i)'[^']*+'|`[^`]*+`|\\b((?:now|sysdate|curdate|curtime|from_unixtime)(?=\\s*\\()"
              + "|(?:current_(?:date|time|timestamp)|localtime|localtimestamp)\\b)");

  private UtcSessions() {}

  /** Reports the settings whose SQL reads that clock, on a server that is not in UTC. */
  static void check(
      Session session, Settings settings, Problems problems, List<Setting<String>> sql) {
    if (!session.dialect().isMySql()) {
      return;
    }
    for (Setting<String> setting : sql) {
      settings
          .find(setting)
          .flatMap(UtcSessions::localClock)
          .filter(any -> !session.catalog().serverZone().normalized().equals(ZoneOffset.UTC))
          .ifPresent(clock -> problems.add(setting, TEXT.get("sql.local_clock", clock)));
    }
  }

  private static Optional<String> localClock(String sql) {
    for (Matcher found = LOCAL_CLOCK.matcher(sql); found.find(); ) {
      if (found.group(1) != null) {
        return Optional.of(found.group(1));
      }
    }
    return Optional.empty();
  }
}
