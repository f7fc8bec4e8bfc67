package org.ladle.incremental;

import java.util.LinkedHashMap;
import java.util.Map;

/** What a run did. Each row read is inserted, updated, unchanged, stale, rejected or a marker. */
final class Counts {
  long read;
  long inserted;
  long updated;
  long stale;
  long deleted;
  long repointed;
  long lookupMisses;
  long rejected;

  /** The deletes that a marked row asked for. */
  long marked;

  /** The updates of rows that were not read, such as facts whose dimension row has arrived. */
  long unread;

  void add(Counts other) {
    unread += other.unread;
    read += other.read;
    inserted += other.inserted;
    updated += other.updated;
    stale += other.stale;
    deleted += other.deleted;
    repointed += other.repointed;
    lookupMisses += other.lookupMisses;
    rejected += other.rejected;
    marked += other.marked;
  }

  long changed() {
    return inserted + updated + deleted;
  }

  /** The counts under their names in the summary row and in the table of runs. */
  Map<String, Long> named() {
    Map<String, Long> named = new LinkedHashMap<>();
    named.put("rows_read", read);
    named.put("changed", changed());
    named.put("inserted", inserted);
    named.put("updated", updated);
    // A target that holds a key twice has more rows to update than were read.
    named.put(
        "unchanged", Math.max(0, read + unread - inserted - updated - stale - rejected - marked));
    named.put("stale", stale);
    named.put("deleted", deleted);
    named.put("repointed", repointed);
    named.put("lookup_misses", lookupMisses);
    named.put("rejected", rejected);
    return named;
  }
}
