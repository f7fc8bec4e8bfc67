package org.ladle.core.setting;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the user typed for a step, or for one row of a table, before variables and checks. It is
 * immutable, so a host's shallow clone is a full one.
 */
public final class SettingValues {
  public static final SettingValues EMPTY =
      new SettingValues(Collections.emptyMap(), Collections.emptyMap(), Collections.emptyMap());

  private final Map<String, String> texts;
  private final Map<String, List<SettingValues>> tables;
  private final Map<String, String> unknown;

  private SettingValues(
      Map<String, String> texts,
      Map<String, List<SettingValues>> tables,
      Map<String, String> unknown) {
    this.texts = texts;
    this.tables = tables;
    this.unknown = unknown;
  }

  /** The text as typed; empty stands for the default. */
  public String text(Setting<?> setting) {
    return texts.getOrDefault(setting.name(), "");
  }

  public List<SettingValues> rows(TableSetting table) {
    return tables.getOrDefault(table.name(), Collections.emptyList());
  }

  /** Null or blank text removes the value. */
  public SettingValues with(Setting<?> setting, @Nullable String text) {
    boolean blank = text == null || text.trim().isEmpty();
    return new SettingValues(changed(texts, setting.name(), blank ? null : text), tables, unknown);
  }

  /** Rows without any value are left out. */
  public SettingValues with(TableSetting table, List<SettingValues> rows) {
    List<SettingValues> filled = rows.stream().filter(row -> !row.equals(EMPTY)).collect(toList());
    return new SettingValues(
        texts,
        changed(
            tables, table.name(), filled.isEmpty() ? null : Collections.unmodifiableList(filled)),
        unknown);
  }

  public SettingValues plusRow(TableSetting table, SettingValues row) {
    List<SettingValues> rows = new ArrayList<>(rows(table));
    rows.add(row);
    return with(table, rows);
  }

  /** Stored elements that no setting declares, as XML by name. They are kept, and fail a run. */
  Map<String, String> unknown() {
    return unknown;
  }

  SettingValues withUnknown(String name, String xml) {
    return new SettingValues(
        texts, tables, changed(unknown, name, unknown.getOrDefault(name, "") + xml));
  }

  private static <V> Map<String, V> changed(Map<String, V> map, String key, @Nullable V value) {
    Map<String, V> copy = new LinkedHashMap<>(map);
    if (value == null) {
      copy.remove(key);
    } else {
      copy.put(key, value);
    }
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof SettingValues)) {
      return false;
    }
    SettingValues that = (SettingValues) other;
    return texts.equals(that.texts) && tables.equals(that.tables) && unknown.equals(that.unknown);
  }

  @Override
  public int hashCode() {
    return Objects.hash(texts, tables, unknown);
  }

  @Override
  public String toString() {
    return texts + (tables.isEmpty() ? "" : " " + tables);
  }
}
