package org.ladle.core.setting;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * A list of rows, stored as {@code <NAME><ROW><COLUMN>}. A column's label and help are the messages
 * {@code setting.NAME.COLUMN} and {@code setting.NAME.COLUMN.help}.
 */
public final class TableSetting extends Declared {
  private final String rowName;
  private final List<Setting<?>> columns;
  private final boolean listsNames;

  private TableSetting(
      String name,
      String rowName,
      List<Setting<?>> columns,
      boolean listsNames,
      Predicate<Settings> condition) {
    super(name, condition);
    this.rowName = rowName;
    this.columns = columns;
    this.listsNames = listsNames;
  }

  public static TableSetting of(String name, String rowName, Setting<?>... columns) {
    return new TableSetting(
        name, rowName, Collections.unmodifiableList(Arrays.asList(columns)), false, any -> true);
  }

  /** The first column may hold a comma-separated list, which stands for one row per name. */
  public TableSetting listingNames() {
    return new TableSetting(name(), rowName, columns, true, condition);
  }

  /** It applies only where the other setting has a value that passes. Conditions add up. */
  public <V> TableSetting onlyWhen(Setting<V> other, Predicate<V> test) {
    return onlyWhen(passes(other, test));
  }

  public TableSetting onlyWhen(Predicate<Settings> test) {
    return new TableSetting(name(), rowName, columns, listsNames, condition.and(test));
  }

  public String rowName() {
    return rowName;
  }

  public List<Setting<?>> columns() {
    return columns;
  }

  boolean listsNames() {
    return listsNames;
  }
}
