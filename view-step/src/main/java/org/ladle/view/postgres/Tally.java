package org.ladle.view.postgres;

import java.util.concurrent.TimeUnit;

/** What went into one warehouse commit. */
public final class Tally {
  boolean rebuild;
  long added;
  long removed;
  long queries;
  long compensated;
  long rowsRead;
  double lagSeconds;

  Tally() {}

  public boolean isRebuild() {
    return rebuild;
  }

  public long added() {
    return added;
  }

  public long removed() {
    return removed;
  }

  /** The queries for rows of source tables. Reading the logs does not count. */
  public long queries() {
    return queries;
  }

  /** The rows of queued changes that were subtracted from answers. */
  public long compensated() {
    return compensated;
  }

  /** The rows that came from the sources' logs and tables. */
  public long rowsRead() {
    return rowsRead;
  }

  /** The time from reading the sources' positions to the commit. */
  public double lagSeconds() {
    return lagSeconds;
  }

  void committed(long sourcesReadNanos, Workspace workspace) {
    lagSeconds = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sourcesReadNanos) / 1000.0;
    rowsRead = workspace.takeRowsRead();
  }
}
