package org.ladle.database.mysql;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.ladle.database.mysql.MySqlSyntax.TEXT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ladle.database.dialect.LoggedTable;
import org.ladle.database.mysql.BinlogRows.Change;
import org.ladle.database.mysql.BinlogRows.Image;
import org.ladle.database.mysql.TableDefinition.Cascade;
import org.ladle.database.schema.TableName;

/** What the binary log's events mean for one table. The rows that a cascade changes have none. */
final class BinlogTable {
  final LoggedTable logged;
  final Optional<BinlogPosition> from;
  final TableDefinition definition;
  private final String id;
  private final Function<TableName, TableDefinition> definitions;

  /** Those that lead to it, directly or through other tables. */
  private final Set<Cascade> cascades = new LinkedHashSet<>();

  private @Nullable List<Optional<BinlogColumn>> key;

  BinlogTable(LoggedTable logged, Function<TableName, TableDefinition> definitions) {
    this.logged = logged;
    this.definitions = definitions;
    id = id(logged.name);
    from = BinlogPosition.of(logged.from);
    definition = definitions.apply(logged.name);
    addCascades(definition);
  }

  private void addCascades(TableDefinition child) {
    for (Cascade cascade : child.cascades) {
      if (cascades.add(cascade)) {
        addCascades(definitions.apply(cascade.parent));
      }
    }
  }

  /** A server may ignore case. */
  static String id(String schema, String name) {
    return (schema + "." + name).toLowerCase(Locale.ROOT);
  }

  private static String id(TableName table) {
    return id(table.schema(), table.name());
  }

  /** The ids of the tables whose rows concern it. */
  Set<String> watched() {
    return tables().map(BinlogTable::id).collect(toSet());
  }

  Stream<String> schemas() {
    return tables().map(TableName::schema);
  }

  private Stream<TableName> tables() {
    return Stream.concat(Stream.of(logged.name), cascades.stream().map(cascade -> cascade.parent));
  }

  /** A definition has run, which may name it or a table that cascades to it. */
  void defined(String database, String sql) {
    if (logged.isFollowed()
        && tables()
            .anyMatch(
                table -> names(database + " " + sql, table.schema()) && names(sql, table.name()))) {
      logged.altered();
    }
  }

  /** The text may be in any character set, so only a plain name is known to be missing. */
  private static boolean names(String sql, String name) {
    return !name.matches("[\\w$ -]+")
        || Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)").matcher(sql).find();
  }

  /** Takes the rows of one of the {@link #watched} tables. */
  void changed(String table, BinlogRows rows) {
    for (Cascade cascade : cascades) {
      if (logged.isFollowed() && id(cascade.parent).equals(table) && sets(cascade, rows)) {
        logged.lose(TEXT.get("gap.cascade", cascade.parent));
      }
    }
    if (!logged.isFollowed() || !table.equals(id)) {
      return;
    }
    if (!rows.table.getTable().equals(logged.name.name())
        && rows.table.getTable().equalsIgnoreCase(logged.name.name())) {
      // It may be another table, with other columns.
      logged.changedSomewhere();
      return;
    }
    if (key == null) {
      key = logged.key.stream().map(column -> definition.column(column.name())).collect(toList());
    }
    for (int i = 0; i < rows.images.size(); i++) {
      Image image = rows.images.get(i);
      Image before = rows.images.get(rows.change == Change.UPDATE ? i & ~1 : i);
      List<@Nullable String> values = new ArrayList<>();
      for (Optional<BinlogColumn> column : key) {
        values.add(
            column
                .map(
                    found ->
                        found.text((image.has(found.place) ? image : before).value(found.place)))
                .orElse(null));
      }
      logged.changed(values);
    }
  }

  /** Whether a parent's rows may have set a cascade off. */
  private boolean sets(Cascade cascade, BinlogRows rows) {
    if (rows.change != Change.UPDATE) {
      return rows.change == Change.DELETE && cascade.onDelete;
    }
    TableDefinition parent = definitions.apply(cascade.parent);
    return (cascade.onDelete && parent.isVersioned())
        || cascade.onUpdate.stream()
            .map(parent::column)
            .anyMatch(
                column -> column.map(found -> updates(rows.images, found.place)).orElse(true));
  }

  private static boolean updates(List<Image> images, int column) {
    for (int i = 0; i < images.size(); i += 2) {
      Image before = images.get(i);
      Image after = images.get(i + 1);
      if (after.has(column)
          && (!before.has(column) || !Arrays.equals(before.value(column), after.value(column)))) {
        return true;
      }
    }
    return false;
  }
}
