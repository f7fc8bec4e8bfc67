package org.ladle.view.postgres;

import static org.ladle.view.postgres.Site.TEXT;

import java.util.Arrays;
import java.util.Collection;
import org.ladle.view.algorithm.Consistency;
import org.ladle.view.definition.ViewDefinition;

/**
 * How many rows of each alias a view may read in a round before a rebuild is the cheaper way.
 * Answers count as well as changes, since one changed row can join with half of a large table.
 */
final class Allowance {
  /** Below this many rows a rebuild saves nothing worth having. */
  private static final long LEAST = 1000;

  private static final long UNLIMITED = Long.MAX_VALUE - 1;

  private final ViewDefinition view;
  private final int percent;
  private final long[] left;

  /** Takes off the changes that the round's first visits found. */
  Allowance(Plan plan, ViewDefinition view, Collection<Contact> contacts) {
    this.view = view;
    this.percent = plan.rebuildPercent;
    this.left = new long[view.tables().size()];
    long largest = contacts.stream().mapToLong(contact -> contact.largestTable).max().orElse(0);
    boolean everyState = plan.group.consistency() == Consistency.COMPLETE;
    Arrays.fill(left, everyState ? UNLIMITED : Math.max(LEAST, largest * percent / 100));
    contacts.forEach(this::spendOnChanges);
  }

  long left(int alias) {
    return left[alias];
  }

  void spendOnChanges(Contact contact) {
    for (int alias = 0; alias < left.length; alias++) {
      spend(alias, contact.changedRows.getOrDefault(view.tables().get(alias), 0L));
    }
  }

  /** Gives the rows back, or throws {@link RebuildNeeded}. */
  long spend(int alias, long rows) {
    left[alias] -= rows;
    if (left[alias] < 0) {
      throw new RebuildNeeded(TEXT.get("reason.share", view.name(), percent));
    }
    return rows;
  }
}
