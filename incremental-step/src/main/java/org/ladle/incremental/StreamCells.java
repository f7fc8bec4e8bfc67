package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.math.BigDecimal;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.row.Field;
import org.ladle.core.row.RowLayout;
import org.ladle.database.Column;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Hex;

/** The text of a stream's values, as PostgreSQL reads it back exactly. */
final class StreamCells implements Intake.Cells {
  private final List<Slot> slots;
  private final Field[] fields;
  private final int[] positions;
  private final boolean[] zoneless;
  private final Set<Long> movedSeconds;
  private final HostTimes local = new HostTimes(TimeZone.getDefault());
  private final HostTimes utc = new HostTimes(TimeZone.getTimeZone("UTC"));
  private final Optional<HostTimes> atSource;
  private @Nullable Object[] row = new Object[0];

  /**
   * Reads the fields of some slots.
   *
   * @param movedSeconds the seconds to which the Input has had to move zone-less times
   */
  StreamCells(Plan plan, List<Slot> slots, RowLayout layout, Set<Long> movedSeconds) {
    this.slots = slots;
    this.movedSeconds = movedSeconds;
    positions =
        slots.stream().mapToInt(slot -> plan.incoming.fields.indexOf(slot.field.get())).toArray();
    fields = Arrays.stream(positions).mapToObj(layout::field).toArray(Field[]::new);
    zoneless = new boolean[fields.length];
    for (int i = 0; i < fields.length; i++) {
      Optional<Column> origin =
          plan.source.isPresent()
              ? plan.source.get().incoming.find(fields[i].name())
              : Optional.empty();
      zoneless[i] = origin.filter(column -> column.type().family().isCalendar()).isPresent();
    }
    atSource = plan.source.map(source -> new HostTimes(TimeZone.getTimeZone(source.zone)));
  }

  StreamCells of(@Nullable Object[] next) {
    row = next;
    return this;
  }

  @Override
  public @Nullable String text(int slot) {
    Object value = decode(slot);
    if (value == null) {
      return null;
    }
    if (value instanceof Date) {
      return time((Date) value, slot);
    }
    if (value instanceof Long || value instanceof Double) {
      return value.toString();
    }
    if (value instanceof BigDecimal) {
      return ((BigDecimal) value).toPlainString();
    }
    if (value instanceof Boolean) {
      return (Boolean) value ? "t" : "f";
    }
    if (value instanceof byte[]) {
      return Hex.encode((byte[]) value);
    }
    if (value instanceof InetAddress) {
      return ((InetAddress) value).getHostAddress();
    }
    return Conversions.storable(
        value instanceof String ? (String) value : DriverObjects.text(value.toString()));
  }

  /** A slot's value, or null if it cannot be decoded, which {@link #text} reports. */
  @Nullable Object plain(int slot) {
    try {
      return decode(slot);
    } catch (Conversion.Unfit unreadable) {
      return null;
    }
  }

  private @Nullable Object decode(int slot) {
    try {
      return fields[slot].decode(row[positions[slot]]);
    } catch (LadleException unconvertible) {
      throw new Conversion.Unfit(LadleException.describe(unconvertible));
    }
  }

  /**
   * A host's date is an instant. A zone-less column gets what the JVM's clock shows at it, unless
   * the Input has told which kind of column the value came from.
   */
  private String time(Date time, int position) {
    if (time instanceof WallClock) {
      return ((WallClock) time).text;
    }
    Slot slot = slots.get(position);
    Family from = slot.field.get().type().family();
    Family to = slot.column.type().family();
    if (from == Family.TIMESTAMPTZ) {
      return to == Family.TIMESTAMPTZ || !to.isCalendar()
          ? utc.text(time, "+00")
          : atSource.orElse(local).text(time, "");
    }
    if (!movedSeconds.isEmpty() && movedSeconds.contains(Math.floorDiv(time.getTime(), 1000L))) {
      throw new Conversion.Unfit(
          TEXT.get("value.moved", local.text(time, ""), TimeZone.getDefault().getID()));
    }
    return to == Family.TIMESTAMPTZ && !zoneless[position]
        ? utc.text(time, "+00")
        : local.text(time, "");
  }
}
