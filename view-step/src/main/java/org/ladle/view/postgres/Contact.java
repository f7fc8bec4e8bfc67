package org.ladle.view.postgres;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.ladle.view.definition.SourceTable;

/** What a source looks like in the one snapshot of a visit to it. */
final class Contact {
  final long nanos = System.nanoTime();
  final Snapshot snapshot;
  final long counter;
  final Snapshot pruned;
  final String structure;
  final String contents;

  /** An estimate of the rows in its largest table. */
  final long largestTable;

  /** The tables with new log rows, each with its inserts or its deletes, whichever are more. */
  final Map<SourceTable, Long> changedRows = new LinkedHashMap<>();

  Optional<SourceTable> truncated = Optional.empty();

  /** Reads the row that {@link #query} gives. */
  Contact(Capture capture, ResultSet row) throws SQLException {
    snapshot = new Snapshot(row.getString(1));
    counter = row.getLong(2);
    pruned = new Snapshot(row.getString(3));
    structure = row.getString(4);
    contents = row.getString(5);
    long largest = 0;
    int column = 6;
    for (SourceTable table : capture.tables()) {
      largest = Math.max(largest, row.getLong(column++));
      long changed = row.getLong(column++);
      if (changed > 0) {
        changedRows.put(table, changed);
      } else if (changed < 0) {
        truncated = Optional.of(table);
      }
    }
    largestTable = largest;
  }

  /** The query, for the log rows that meet a condition. */
  static String query(Capture capture, String isNew) {
    return "SELECT pg_current_snapshot()::text, counter, pruned::text, "
        + Fingerprints.structure(capture)
        + ", "
        + Fingerprints.contents(capture)
        + Columns.each(capture.tables(), t -> size(t) + ", " + changes(capture.log(t), isNew))
        + " FROM "
        + capture.state();
  }

  /** A table that was never analyzed is taken to have rows of 100 bytes. */
  private static String size(SourceTable table) {
    String id = table.name().regclass();
    return "(SELECT sum(CASE WHEN reltuples > 0 THEN reltuples"
        + " ELSE pg_relation_size(oid) / 100 END)::bigint FROM pg_class WHERE oid "
        + (table.table().isPartitioned()
            ? "IN (SELECT relid FROM pg_partition_tree(" + id + ") WHERE isleaf))"
            : "= " + id + ")");
  }

  private static String changes(String log, String isNew) {
    return "(SELECT CASE WHEN bool_or(n = 0) THEN -1 ELSE (count(*) + abs(sum(n))) / 2 END FROM "
        + (log + " WHERE " + isNew + ")");
  }
}
