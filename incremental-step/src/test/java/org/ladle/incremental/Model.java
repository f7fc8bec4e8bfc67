package org.ladle.incremental;

import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a dimension must hold after each load, worked out from the source's rows alone. */
final class Model {
  /** One row of the source. */
  record Row(long id, String value, Timestamp time, boolean marker) {}

  /** Each key's versions, oldest first. */
  final Map<Long, List<String>> versions = new TreeMap<>();

  final Set<Long> alive = new TreeSet<>();

  /** For each key, when each version but the first began, and when each marker ended one. */
  final Map<Long, List<String>> bounds = new TreeMap<>();

  private final Map<Long, Timestamp> seen = new HashMap<>();
  private final Set<Row> delivered = new HashSet<>();

  /** Takes in a load of rows that come in the order of their times, key by key. */
  void load(List<Row> source, boolean missingKeysGo) {
    List<Row> oldestFirst = source.stream().sorted(Comparator.comparing(Row::time)).toList();
    for (Row row : oldestFirst) {
      if (!seen.containsKey(row.id()) || row.time().after(seen.get(row.id()))) {
        seen.put(row.id(), row.time());
        apply(row);
      }
    }
    if (missingKeysGo) {
      alive.retainAll(source.stream().map(Row::id).toList());
    }
  }

  /** Takes in a load from a source that is the truth, whatever its times. */
  void mirror(List<Row> source, boolean missingKeysGo) {
    seen.clear();
    load(source, missingKeysGo);
  }

  /** Takes in rows of any age: the result is that of one run over all that have ever come. */
  void replay(List<Row> more) {
    delivered.addAll(more);
    Stream.of(versions, bounds, seen).forEach(Map::clear);
    alive.clear();
    load(List.copyOf(delivered), false);
  }

  private void apply(Row row) {
    List<String> times = bounds.computeIfAbsent(row.id(), id -> new ArrayList<>());
    String time = row.time().toString().replace(".0", "");
    if (row.marker()) {
      if (alive.remove(row.id())) {
        times.add(time);
      }
    } else if (alive.add(row.id()) || !row.value().equals(current(row.id()))) {
      if (versions.containsKey(row.id())) {
        times.add(time);
      }
      versions.computeIfAbsent(row.id(), id -> new ArrayList<>()).add(row.value());
    }
  }

  String current(long id) {
    List<String> values = versions.get(id);
    return values.get(values.size() - 1);
  }
}
