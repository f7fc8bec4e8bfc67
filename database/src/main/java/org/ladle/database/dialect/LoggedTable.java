package org.ladle.database.dialect;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ladle.core.Messages;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.TableName;

/** One table in one read of a {@link ChangeLog}. A position is text that only its dialect reads. */
public final class LoggedTable {
  static final Messages TEXT = Messages.of(LoggedTable.class);

  /** What has become of a table whose rows from the last position are all as they were. */
  public static final class Growth {
    public final long oldRows;
    public final long newRows;

    /** The condition for the new rows, in the snapshot. */
    public final String isNew;

    public Growth(long oldRows, long newRows, String isNew) {
      this.oldRows = oldRows;
      this.newRows = newRows;
      this.isNew = isNew;
    }
  }

  public final TableName name;

  /** The columns to tell of. Without any, each change is a gap. */
  public final List<Column> key;

  /** FROM and WHERE for its rows, where a {@link Growth} would serve in place of keys. */
  public final Optional<String> keyless;

  public final Optional<String> from;
  private final Consumer<List<String>> keys;
  private Optional<String> gap = Optional.empty();
  private Optional<String> next = Optional.empty();
  private Optional<Growth> growth = Optional.empty();

  public LoggedTable(
      TableName name,
      List<Column> key,
      Optional<String> keyless,
      Optional<String> from,
      Consumer<List<String>> keys) {
    this.name = name;
    this.key = key;
    this.keyless = keyless;
    this.from = from;
    this.keys = keys;
  }

  /** Whether the keys that it is told of are all that have changed, so far. */
  public boolean isFollowed() {
    return from.isPresent() && !gap.isPresent();
  }

  /** A row of this key has come, gone or changed. NULL stands for what the log does not tell. */
  public void changed(List<@Nullable String> values) {
    if (values.isEmpty() || values.contains(null)) {
      changedSomewhere();
    } else if (isFollowed()) {
      keys.accept(values);
    }
  }

  /** The same for a row of an unknown key. */
  public void changedSomewhere() {
    if (isFollowed()) {
      lose(TEXT.get("gap.key"));
    }
  }

  public void grown(Growth by) {
    growth = Optional.of(by);
  }

  /** Nothing where the log tells its changes by their keys. */
  public Optional<Growth> growth() {
    return growth;
  }

  /** The log does not tell all its changes. The first reason stands. */
  public void lose(String reason) {
    gap = Optional.of(gap.orElse(reason));
  }

  /** The same, because its definition is not what it was. */
  public void altered() {
    lose(TEXT.get("gap.altered"));
  }

  public Optional<String> gap() {
    return gap;
  }

  public void reach(String position) {
    next = Optional.of(position);
  }

  /** Nothing where the next run has to compare. */
  public Optional<String> next() {
    return next;
  }
}
