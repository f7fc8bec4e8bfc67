package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.CopyLine;
import org.ladle.database.Hex;
import org.ladle.database.Sql;
import org.ladle.database.Times;

/** Turns COPY lines into the host's rows. */
final class RowDecoder {
  private final List<Column> columns;
  private final List<String> keyFields;
  private final Consumer<WallClock> onMoved;
  private final HostTimes local = new HostTimes(TimeZone.getDefault());
  private final HostTimes utc = new HostTimes(TimeZone.getTimeZone("UTC"));
  private final ZoneRules rules = ZoneId.systemDefault().getRules();
  private long count;

  /**
   * Decodes lines of these columns.
   *
   * @param onMoved told of each zone-less time that does not exist in the JVM's zone
   */
  RowDecoder(List<Column> columns, List<String> keyFields, Consumer<WallClock> onMoved) {
    DriverObjects.requireReadable(columns);
    this.columns = columns;
    this.keyFields = keyFields;
    this.onMoved = onMoved;
  }

  @Nullable Object[] row(byte[] line) {
    count++;
    List<@Nullable String> cells = CopyLine.cells(line);
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      String text = cells.get(i);
      try {
        row[i] = text == null ? null : value(text, columns.get(i).type());
      } catch (IllegalArgumentException | Conversion.Unfit unfit) {
        throw new LadleException(
            TEXT.get("input.unfit", keyText(cells), columns.get(i).name(), text), unfit);
      }
    }
    return row;
  }

  private Object value(String text, ColumnType type) {
    Family family = type.family();
    switch (family) {
      case INTEGER:
        return Long.valueOf(text);
      case DECIMAL:
        return new BigDecimal(text);
      case FLOAT:
        return Double.valueOf(text);
      case BOOLEAN:
        return Conversions.flag(text).equals("1");
      case BINARY:
        return Hex.decode(text);
      default:
        if (family.isCalendar()) {
          return time(text);
        }
        return type.isLargeObject() ? DriverObjects.text(text) : text;
    }
  }

  private Timestamp time(String text) {
    Optional<Times> parsed = Times.parse(text);
    if (!parsed.isPresent()) {
      if (!Times.isInfinite(text)) {
        throw new IllegalArgumentException(text);
      }
      return HostTimes.infinity(text);
    }
    LocalDateTime wall = parsed.get().wall();
    Optional<ZoneOffset> offset = parsed.get().offset();
    LocalDateTime shown = parsed.get().utc();
    HostTimes times = offset.isPresent() ? utc : local;
    Timestamp time = times.timestamp(shown);
    if (times.moved(shown)) {
      WallClock exact = new WallClock(time, text);
      onMoved.accept(exact);
      return exact;
    }
    // The times that moved ones land on are marked too, so that a loader can tell the two apart.
    boolean afterGap =
        !offset.isPresent()
            && !rules.isFixedOffset()
            && rules.getValidOffsets(wall.minusHours(1)).isEmpty();
    return afterGap ? new WallClock(time, text) : time;
  }

  private String keyText(List<@Nullable String> cells) {
    List<String> names = columns.stream().map(Column::name).collect(toList());
    return keyFields.isEmpty()
        ? TEXT.get("row.number", count)
        : Sql.list(keyFields, name -> name + "=" + cells.get(names.indexOf(name)));
  }
}
