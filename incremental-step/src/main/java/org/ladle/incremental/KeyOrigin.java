package org.ladle.incremental;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/** The column whose values a lookup gives out: its key column, or the one that a view shows. */
final class KeyOrigin {
  /** Only a view's stored query tells where a column comes from. Names in it are escaped. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\\\.|[{}]|:resno (\\d+)|:resorigtbl (\\d+) :resorigcol (\\d+)", Pattern.DOTALL);

  /** Inside the query, and inside one of its own results. */
  private static final int RESULT_DEPTH = 2;

  private static final String NAMES =
      " JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace";

  final TableName table;
  final String column;

  private KeyOrigin(TableName table, String column) {
    this.table = table;
    this.column = column;
  }

  /**
   * A view stands for itself if it computes the key, takes it from a UNION, or shows a column that
   * does not tell its table's rows apart.
   */
  static KeyOrigin of(Session session, TableName dimension, String key) {
    KeyOrigin start = new KeyOrigin(dimension, key);
    KeyOrigin origin = start;
    Set<TableName> seen = new HashSet<>();
    while (seen.add(origin.table)) {
      origin = origin.below(session).orElse(origin);
    }
    return seen.size() > 1
            && session.catalog().table(origin.table).isUnique(Collections.singleton(origin.column))
        ? origin
        : start;
  }

  List<String> texts() {
    return Arrays.asList(table.schema(), table.name(), column);
  }

  private Optional<KeyOrigin> below(Session session) {
    return session
        .query(
            String.format(
                "SELECT ev_action::text, attnum FROM pg_rewrite JOIN pg_attribute ON attrelid = ev_class%s"
                    + " WHERE ev_type = '1' AND nspname = %s AND relname = %s AND attname = %s",
                NAMES, Sql.literal(table.schema()), Sql.literal(table.name()), Sql.literal(column)),
            row -> shown(row.getString(1), row.getString(2)))
        .stream()
        .findAny()
        .flatMap(
            condition ->
                session
                    .query(
                        "SELECT nspname, relname, attname FROM pg_attribute"
                            + NAMES
                            + " WHERE "
                            + condition,
                        row ->
                            new KeyOrigin(
                                new TableName(row.getString(1), row.getString(2)),
                                row.getString(3)))
                    .stream()
                    .findAny());
  }

  /** The condition on {@code pg_attribute} for the column that a query's result shows. */
  private static String shown(String query, String position) {
    int depth = 0;
    boolean wanted = false;
    for (Matcher token = TOKEN.matcher(query); token.find(); ) {
      if (token.group().equals("{")) {
        depth++;
      } else if (token.group().equals("}")) {
        depth--;
      } else if (depth == RESULT_DEPTH && token.group(1) != null) {
        wanted = position.equals(token.group(1));
      } else if (depth == RESULT_DEPTH && token.group(2) != null && wanted) {
        return "attrelid = '" + token.group(2) + "' AND attnum = " + token.group(3);
      }
    }
    return "false";
  }
}
