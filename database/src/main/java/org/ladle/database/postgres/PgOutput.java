package org.ladle.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ladle.database.dialect.LoggedTable;

/** Takes the changed keys from the messages of {@code pgoutput}, in version 1 of its protocol. */
final class PgOutput implements Consumer<ByteBuffer> {
  /** Where a table's key is in the rows of one of its parts. */
  private static final class Layout {
    final LoggedTable table;
    final int[] places;

    /** Otherwise the log does not tell which key a row had before. */
    final boolean isIdentity;

    Layout(LoggedTable table, List<String> columns, Set<String> identity) {
      this.table = table;
      places = table.key.stream().mapToInt(column -> columns.indexOf(column.name())).toArray();
      isIdentity = table.key.stream().allMatch(column -> identity.contains(column.name()));
    }
  }

  private final Map<Integer, List<LoggedTable>> tables;
  private final Visibility snapshot;
  private final Map<Integer, List<Layout>> layouts = new HashMap<>();
  private long next;

  /** Takes the tables by the ids of their parts. */
  PgOutput(Map<Integer, List<LoggedTable>> tables, Visibility snapshot) {
    this.tables = tables;
    this.snapshot = snapshot;
    next = snapshot.end;
  }

  /** The first commit that the snapshot does not see, or else its end. */
  long next() {
    return next;
  }

  /** TRUNCATE is left to the table's state. */
  @Override
  public void accept(ByteBuffer message) {
    int kind = message.get();
    if (kind == 'B') {
      long commit = message.getLong();
      skip(message, Long.BYTES);
      next = snapshot.sees(message.getInt()) ? next : Math.min(next, commit);
    } else if (kind == 'R') {
      relation(message);
    } else if (kind == 'I' || kind == 'U' || kind == 'D') {
      for (Layout layout : layouts.getOrDefault(message.getInt(), Collections.emptyList())) {
        if (kind != 'I' && !layout.isIdentity) {
          layout.table.changedSomewhere();
        } else if (layout.table.isFollowed()) {
          rows(message.duplicate(), layout);
        }
      }
    }
  }

  private void relation(ByteBuffer message) {
    int oid = message.getInt();
    name(message);
    name(message);
    skip(message, 1);
    List<String> columns = new ArrayList<>();
    Set<String> identity = new HashSet<>();
    for (int left = message.getShort(); left > 0; left--) {
      boolean identifies = message.get() == 1;
      String column = name(message);
      columns.add(column);
      if (identifies) {
        identity.add(column);
      }
      skip(message, Long.BYTES);
    }
    layouts.put(
        oid,
        tables.getOrDefault(oid, Collections.emptyList()).stream()
            .map(table -> new Layout(table, columns, identity))
            .collect(toList()));
  }

  /** The old row, if there is one, comes first. A long value that stays is left out of the new. */
  private static void rows(ByteBuffer message, Layout layout) {
    @Nullable String[] key = new String[layout.places.length];
    while (message.hasRemaining()) {
      skip(message, 1);
      int columns = message.getShort();
      for (int column = 0; column < columns; column++) {
        int form = message.get();
        int length = form == 't' ? message.getInt() : 0;
        for (int i = 0; i < key.length; i++) {
          if (layout.places[i] == column && form != 'u') {
            key[i] = form == 't' ? text(message, length) : null;
          }
        }
        skip(message, length);
      }
      layout.table.changed(Arrays.asList(key));
    }
  }

  /** Takes a text that ends in the byte 0. */
  private static String name(ByteBuffer message) {
    int length = 0;
    while (message.get(message.position() + length) != 0) {
      length++;
    }
    String name = text(message, length);
    skip(message, length + 1);
    return name;
  }

  /** The next bytes, which it does not take. */
  private static String text(ByteBuffer message, int length) {
    return new String(message.array(), message.arrayOffset() + message.position(), length, UTF_8);
  }

  private static void skip(ByteBuffer message, int bytes) {
    message.position(message.position() + bytes);
  }
}
