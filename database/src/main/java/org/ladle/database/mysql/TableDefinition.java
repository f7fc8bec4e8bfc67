package org.ladle.database.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ladle.database.schema.TableName;
import org.ladle.database.session.Session;
import org.ladle.database.sql.Syntax;

/** A table as SHOW CREATE TABLE has it, which unlike the catalog hides no foreign key. */
final class TableDefinition {
  private static final String NAME = "`(?:[^`]|``)+`|\"(?:[^\"]|\"\")+\"|[\\w$\\P{ASCII}]+";
  private static final Pattern FOREIGN_KEY =
      Pattern.compile(
          String.format(
              "(?m)^  CONSTRAINT (?:%1$s) FOREIGN KEY .*? REFERENCES (?:(%1$s)\\.)?(%1$s) \\(((?:(?:%1$s),? ?)+)\\)(.*)$",
              NAME));

  /** A foreign key that changes its own rows with those of a parent. */
  static final class Cascade {
    final TableName parent;
    final boolean onDelete;

    /** The parent's columns whose changes it follows. */
    final List<String> onUpdate = new ArrayList<>();

    private Cascade(TableName child, Matcher found) {
      parent =
          child.in(
              found.group(1) == null ? child.schema() : plain(found.group(1)),
              plain(found.group(2)));
      onDelete = found.group(4).matches(".*ON DELETE (CASCADE|SET).*");
      if (found.group(4).matches(".*ON UPDATE (CASCADE|SET).*")) {
        for (Matcher column = Pattern.compile(NAME).matcher(found.group(3)); column.find(); ) {
          onUpdate.add(plain(column.group()));
        }
      }
    }
  }

  final List<Cascade> cascades = new ArrayList<>();
  private final TableName name;
  private final Session session;
  private final Syntax sql;
  private final String text;
  private @Nullable List<BinlogColumn> columns;

  TableDefinition(Session session, Syntax sql, TableName name) {
    this.session = session;
    this.sql = sql;
    this.name = name;
    text =
        session
            .query("SHOW CREATE TABLE " + name.sql(), row -> row.getString(2))
            .get(0)
            .replaceFirst(" AUTO_INCREMENT=\\d+", "");
    for (Matcher found = FOREIGN_KEY.matcher(text); found.find(); ) {
      cascades.add(new Cascade(name, found));
    }
    cascades.removeIf(cascade -> !cascade.onDelete && cascade.onUpdate.isEmpty());
  }

  private static String plain(String name) {
    String quote = name.substring(0, 1);
    return "`\"".contains(quote)
        ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
        : name;
  }

  /**
   * Other engines hold rows that are written elsewhere, or lose them without a word. Of times in
   * MariaDB's old format, the log does not tell the length.
   */
  boolean isLogged() {
    return Stream.of("InnoDB", "MyISAM", "Aria").anyMatch(this::hasEngine)
        && !text.contains("/* mariadb-5.3 */");
  }

  /** Such a table logs a delete as an update of a column that may be hidden. */
  boolean isVersioned() {
    return text.contains(" WITH SYSTEM VERSIONING");
  }

  boolean hasEngine(String engine) {
    return text.contains("\n) ENGINE=" + engine);
  }

  String digest() {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }

  /** Nothing for one that the user may not see. */
  Optional<BinlogColumn> column(String wanted) {
    if (columns == null) {
      columns =
          session.query(
              BinlogColumn.CATALOG
                  + " WHERE table_schema = "
                  + sql.literal(name.schema())
                  + " AND table_name = "
                  + sql.literal(name.name()),
              BinlogColumn::new);
    }
    return columns.stream().filter(column -> column.name.equalsIgnoreCase(wanted)).findAny();
  }
}
