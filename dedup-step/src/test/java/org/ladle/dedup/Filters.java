package org.ladle.dedup;

import java.sql.Timestamp;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.HostField;
import org.ladle.core.row.RowLayout;
import org.ladle.core.testing.MemoryHost;

/** Settings and rows for the filter's tests. */
final class Filters {
  static final String UNSORTED = tag("input_order", "unsorted");
  static final String SMALL_MEMORY = tag("memory_mb", 1);
  static final String FLAG = tag("action", "flag");
  static final String TS = tag("timestamp_field", "ts");
  static final String BY_ID = keys("id") + TS;
  static final String DELIVERY = tag("mode", "full_delivery") + TS;

  /** The layout of most cases: id, v, ts. */
  static final RowLayout T = keyed(FieldType.STRING);

  private Filters() {}

  static RowLayout keyed(FieldType keyType) {
    return keyed(Field.of("id", keyType));
  }

  static RowLayout keyed(Field key) {
    return RowLayout.of(key, Field.of("v", FieldType.STRING), Field.of("ts", FieldType.TIMESTAMP));
  }

  static MemoryHost filter(String settings) {
    return new MemoryHost(new FilterStep(), settings);
  }

  static String tag(String name, Object content) {
    return "<" + name + ">" + content + "</" + name + ">";
  }

  static String keys(String names, String... options) {
    return tag("keys", tag("key", tag("name", names) + String.join("", options)));
  }

  static String groups(String names, String... options) {
    return tag("mode", "group")
        + tag("group_keys", tag("key", tag("name", names) + String.join("", options)));
  }

  static String tieBreaker(String name, String keep) {
    return tag("tie_breakers", tag("field", tag("name", name) + tag("keep", keep)));
  }

  static Timestamp at(int hour) {
    return Timestamp.valueOf("2024-01-15 " + hour + ":00:00");
  }

  /** Rows that are made as they are taken, and that nothing else holds. */
  static MemoryHost generate(MemoryHost host, RowLayout layout, int n, IntFunction<Object[]> row) {
    return host.feed(layout, IntStream.range(0, n).mapToObj(row).iterator());
  }

  static List<List<Object>> cells(List<Object[]> rows, int width) {
    return rows.stream()
        .map(row -> Arrays.asList(Arrays.copyOf(row, width)))
        .collect(Collectors.toList());
  }

  /** A field whose rows hold something other than its values. */
  static Field encoded(String name, FieldType type, Function<Object, Object> decoder) {
    return Field.fromHost(name, type, "", new Stored(true, decoder));
  }

  static Field formatted(String name, String format) {
    return Field.fromHost(name, FieldType.STRING, format, new Stored(false, Function.identity()));
  }

  private record Stored(boolean isEncoded, Function<Object, Object> decoder) implements HostField {
    @Override
    public Object decode(Object stored) {
      return decoder.apply(stored);
    }
  }
}
