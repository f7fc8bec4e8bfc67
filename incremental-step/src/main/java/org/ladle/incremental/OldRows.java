package org.ladle.incremental;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.Session;

/**
 * What lies behind a watermark, and so is not read: how many rows, and the span of their values.
 */
final class OldRows {
  final long count;
  private final OptionalLong oldest;
  private final OptionalLong newest;

  private OldRows(Session session, Column column, String value, String rows, Source source) {
    Map<Column, String> asked = new LinkedHashMap<>();
    asked.put(new Column("count", ColumnType.BIGINT, true), "count(*)");
    asked.put(new Column("oldest", column.type(), false), "min(" + value + ")");
    asked.put(new Column("newest", column.type(), false), "max(" + value + ")");
    List<@Nullable String> cells =
        Rows.first(session, new ArrayList<>(asked.keySet()), c -> asked.getOrDefault(c, ""), rows);
    Scale own = new Scale(column.type(), source.zone);
    count = Long.parseLong(String.valueOf(cells.get(0)));
    oldest = onScaleOf(source, own, cells.get(1));
    newest = onScaleOf(source, own, cells.get(2));
  }

  /** The text of a value of another scale, on the source's. */
  static OptionalLong onScaleOf(Source source, Scale other, @Nullable String text) {
    OptionalLong value = other.parse(text);
    return value.isPresent()
        ? OptionalLong.of(source.scale().get().from(other, value.getAsLong()))
        : value;
  }

  static OldRows ofSource(Snapshot snapshot, long watermark) {
    Source source = snapshot.source;
    Column field = source.watermark.get();
    String value = source.dialect.comparable(field);
    String behind = value + " < " + source.scale().get().literal(watermark);
    return new OldRows(snapshot.session, field, value, source.from(behind), source);
  }

  /** Takes FROM and WHERE for the target's rows. */
  static OldRows ofTarget(
      Session target, Column column, String rows, Source source, long watermark) {
    return new OldRows(
        target, column, column.sql(), rows + " AND " + isBehind(column, source, watermark), source);
  }

  /** The condition for a column of the target. */
  static String isBehind(Column column, Source source, long watermark) {
    Scale own = new Scale(column.type(), source.zone);
    return column.sql() + " < " + own.literal(own.from(source.scale().get(), watermark));
  }

  /** Whether some of these rows cannot be among the others. */
  boolean exceed(OldRows others) {
    return count > others.count
        || oldest.orElse(Long.MAX_VALUE) < others.oldest.orElse(Long.MAX_VALUE)
        || newest.orElse(Long.MIN_VALUE) > others.newest.orElse(Long.MIN_VALUE);
  }

  /** As {@code ladle_runs} holds it. */
  String stored() {
    return count + " " + oldest.orElse(0) + " " + newest.orElse(0);
  }
}
