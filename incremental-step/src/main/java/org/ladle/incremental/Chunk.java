package org.ladle.incremental;

import java.util.ArrayList;
import java.util.List;
import org.ladle.database.CopyLine;
import org.ladle.database.Sql;

/** One range of keys of a first load. Rows with NULL in the key go with the last. */
final class Chunk {
  final String condition;

  /** Its highest key; empty for the last chunk. */
  final List<String> lastKey;

  Chunk(Snapshot snapshot, List<String> keyFields, List<String> after, int rows) {
    String key = Sql.names(keyFields);
    String whole = Sql.all(keyFields, name -> Sql.name(name) + " IS NOT NULL");
    String ahead =
        after.isEmpty()
            ? whole
            : whole + " AND (" + key + ") > (" + Sql.list(after, Sql::literal) + ")";
    String query =
        String.format(
            "SELECT %1$s%2$s ORDER BY %1$s OFFSET %3$s LIMIT 1",
            key, snapshot.source.from(ahead), rows - 1);
    List<String> found = new ArrayList<>();
    snapshot.session.copyOut(
        query, line -> CopyLine.cells(line).forEach(cell -> found.add(String.valueOf(cell))));
    lastKey = found;
    condition =
        found.isEmpty()
            ? "(" + ahead + " OR NOT " + whole + ")"
            : ahead + " AND (" + key + ") <= (" + Sql.list(found, Sql::literal) + ")";
  }
}
