package org.ladle.incremental;

import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a dimension must hold after each load, worked out from the source's rows alone. */
final class Model {
  /** One row of the source. */
  record Row(long id, String value, Timestamp time, boolean marker) {}

  /** Each key's versions, oldest first. */
  final Map<Long, List<String>> versions = new TreeMap<>();

  final Set<Long> alive = new TreeSet<>();
  private final Map<Long, Timestamp> seen = new HashMap<>();

  /** Takes in a successful load of these rows. */
  void load(List<Row> source, boolean missingKeysGo) {
    List<Row> oldestFirst = source.stream().sorted(Comparator.comparing(Row::time)).toList();
    for (Row row : oldestFirst) {
      if (seen.containsKey(row.id()) && !row.time().after(seen.get(row.id()))) {
        continue;
      }
      seen.put(row.id(), row.time());
      if (row.marker()) {
        alive.remove(row.id());
      } else if (alive.add(row.id()) || !row.value().equals(current(row.id()))) {
        versions.computeIfAbsent(row.id(), id -> new ArrayList<>()).add(row.value());
      }
    }
    if (missingKeysGo) {
      alive.retainAll(source.stream().map(Row::id).toList());
    }
  }

  String current(long id) {
    List<String> values = versions.get(id);
    return values.get(values.size() - 1);
  }
}
