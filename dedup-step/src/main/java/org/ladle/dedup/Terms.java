package org.ladle.dedup;

import static java.util.stream.Collectors.joining;
import static org.ladle.dedup.FilterSettings.GROUP_KEYS;
import static org.ladle.dedup.FilterSettings.IGNORE_CASE;
import static org.ladle.dedup.FilterSettings.KEEP;
import static org.ladle.dedup.FilterSettings.KEYS;
import static org.ladle.dedup.FilterSettings.MESSAGES;
import static org.ladle.dedup.FilterSettings.MODE;
import static org.ladle.dedup.FilterSettings.NAME;
import static org.ladle.dedup.FilterSettings.TIE_BREAKERS;
import static org.ladle.dedup.FilterSettings.TIMESTAMP_FIELD;
import static org.ladle.dedup.FilterSettings.TRIM;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.Problems;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;
import org.ladle.core.setting.TableSetting;
import org.ladle.dedup.FilterSettings.Keep;
import org.ladle.dedup.FilterSettings.Mode;
import org.ladle.dedup.Term.Role;

/** Turns every mode into one shape of order: scope, timestamp, members, tie-breakers. */
final class Terms {
  private Terms() {}

  /** The layout tells a name with a comma from a list; it may be empty. */
  static List<Term> of(Settings settings, RowLayout layout) {
    boolean byKey = settings.get(MODE) == Mode.KEY;
    List<Term> terms = keys(settings, byKey ? KEYS : GROUP_KEYS, Role.SCOPE, layout);
    settings
        .find(TIMESTAMP_FIELD)
        .ifPresent(name -> terms.add(Term.rank(TIMESTAMP_FIELD, Role.TIMESTAMP, name, true)));
    if (!byKey) {
      terms.addAll(keys(settings, KEYS, Role.MEMBER, layout));
    }
    for (Settings row : settings.rows(TIE_BREAKERS, layout.names())) {
      boolean highest = row.get(KEEP) == Keep.HIGHEST;
      terms.add(Term.rank(TIE_BREAKERS, Role.TIE_BREAKER, row.get(NAME), highest));
    }
    return terms;
  }

  /** Whether {@link #of} leaves nothing out, as it does a name whose variable is not set. */
  static boolean areReadable(Settings settings) {
    SettingValues all = settings.values();
    SettingValues own = SettingValues.EMPTY;
    for (Setting<?> setting : Arrays.asList(MODE, TIMESTAMP_FIELD)) {
      own = own.with(setting, all.text(setting));
    }
    for (TableSetting table : settings.form().tables()) {
      own = own.with(table, all.rows(table));
    }
    Problems problems = new Problems(settings.form());
    settings.reading(own).check(problems);
    return problems.texts().isEmpty();
  }

  /** A warning for each key that has an option for text, but is none. */
  static List<String> idleOptions(Settings settings, RowLayout layout) {
    List<String> warnings = new ArrayList<>();
    for (Term term : of(settings, layout)) {
      if ((term.ignoreCase || term.trim) && !term.mayBeText(layout)) {
        warnings.add(
            MESSAGES.get("warning.not_text", settings.form().label(term.setting), term.name));
      }
    }
    return warnings;
  }

  static String orderBy(Stream<String> parts) {
    return parts.collect(joining(", ", "ORDER BY ", ""));
  }

  private static List<Term> keys(
      Settings settings, TableSetting table, Role role, RowLayout layout) {
    List<Term> terms = new ArrayList<>();
    for (Settings row : settings.rows(table, layout.names())) {
      terms.add(Term.key(table, role, row.get(NAME), row.get(IGNORE_CASE), row.get(TRIM)));
    }
    return terms;
  }
}
