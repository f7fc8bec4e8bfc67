package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.SOURCE_CONNECTION;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.Settings;
import org.ladle.core.setting.TableSetting;
import org.ladle.core.step.Peer;
import org.ladle.database.ColumnType.Family;

/**
 * The text keys and business keys that the source, or a filter before the loader, reads loosely.
 */
final class Spellings {
  /** The Sorted Duplicate Filter, by the names under which it is stored. */
  private static final String FILTER = "SortedDuplicateFilter";

  private final Map<Slot, Spelling> loose = new HashMap<>();
  private final Set<Slot> filtered = new HashSet<>();

  /** The keys whose column in the target is at least as loose, so that its index finds them. */
  private final Set<Slot> covered = new HashSet<>();

  Spellings(Inspection inspection, Optional<Source> source, TargetDraft target, Shape shape) {
    List<Slot> slots = new ArrayList<>(shape.keys);
    shape.lookups.forEach(lookup -> slots.addAll(lookup.matched));
    for (Slot slot : Slot.where(slots, Spellings::isText)) {
      Spelling ofFilters = ofFilters(inspection.surroundings.upstreamPeers(), slot.label());
      if (ofFilters.isExact()) {
        source
            .flatMap(s -> ofSource(inspection, s, slot))
            .ifPresent(found -> loose.put(slot, found));
      } else {
        loose.put(slot, ofFilters);
        filtered.add(slot);
      }
    }
    for (Slot key : Slot.where(shape.keys, loose::containsKey)) {
      String none = " FROM " + target.name.sql() + " WHERE " + Source.NONE;
      if (target.existing(key.column.name()).isPresent()
          && Slot.mayFoldCase(key.column)
          && Spelling.ofColumn(target.session, key.column, none).covers(of(key).get())) {
        covered.add(key);
      }
    }
  }

  Optional<Spelling> of(Slot slot) {
    return Optional.ofNullable(loose.get(slot));
  }

  /** Whether a filter has made one key of several that a table tells apart. */
  boolean isFiltered(List<Slot> keys) {
    return keys.stream().anyMatch(filtered::contains);
  }

  /** Whether the target's own equality finds every spelling of these keys. */
  boolean areCovered(List<Slot> keys) {
    return covered.containsAll(Slot.where(keys, loose::containsKey));
  }

  private static boolean isText(Slot slot) {
    return slot.column.type().family() == Family.TEXT
        && slot.field.filter(field -> field.type().family() == Family.TEXT).isPresent();
  }

  private static Optional<Spelling> ofSource(Inspection inspection, Source source, Slot slot) {
    return source
        .incoming
        .find(slot.label())
        .filter(field -> !source.dialect.isPostgres() || Slot.mayFoldCase(field))
        .flatMap(
            field ->
                inspection
                    .session(source.connector, SOURCE_CONNECTION)
                    .map(session -> Spelling.ofColumn(session, field, source.from(Source.NONE))))
        .filter(spelling -> !spelling.isExact());
  }

  private static Spelling ofFilters(List<Peer> upstream, String field) {
    Set<String> flags = new HashSet<>();
    for (Peer peer : upstream) {
      if (peer.id().equals(FILTER)) {
        peer.settings()
            .form()
            .tables()
            .forEach(table -> flags.addAll(flags(peer.settings(), table, field)));
      }
    }
    return Spelling.ofFilter(flags.contains("ignore_case"), flags.contains("trim"));
  }

  /** The flags that are on in a table's rows for this field. */
  private static List<String> flags(Settings settings, TableSetting table, String field) {
    Setting<?> name = table.columns().get(0);
    return settings.rows(table, Collections.singletonList(field)).stream()
        .filter(
            row -> row.find(name).map(Setting::stored).filter(field::equalsIgnoreCase).isPresent())
        .flatMap(
            row ->
                table.columns().stream()
                    .filter(column -> row.find(column).filter(Boolean.TRUE::equals).isPresent()))
        .map(Setting::name)
        .collect(toList());
  }
}
