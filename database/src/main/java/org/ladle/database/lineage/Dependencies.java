package org.ladle.database.lineage;

import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which columns follow from which, by the tables' unique keys and the equalities of joins. */
final class Dependencies {
  private final List<Rule> rules = new ArrayList<>();

  private static final class Rule {
    final List<Origin> given;
    final List<Origin> following;
    final boolean isKey;

    Rule(List<Origin> given, List<Origin> following, boolean isKey) {
      this.given = given;
      this.following = following;
      this.isKey = isKey;
    }
  }

  void addKey(List<Origin> key, List<Origin> row) {
    if (key.stream().allMatch(Origin::isColumn)) {
      rules.add(new Rule(key, row, true));
    }
  }

  /** A constant fixes nothing: one batch of a staging table is still staging. */
  void addEquality(Origin left, Origin right) {
    if (left.isColumn() && right.isColumn()) {
      rules.add(new Rule(singletonList(left), singletonList(right), false));
      rules.add(new Rule(singletonList(right), singletonList(left), false));
    }
  }

  /** All columns of the rows that these values single out. */
  Set<Origin> rowsOf(Collection<Origin> values) {
    Set<Origin> known = new HashSet<>(values);
    Set<Origin> rows = new HashSet<>();
    boolean grown = true;
    while (grown) {
      grown = false;
      for (Rule rule : rules) {
        if (known.containsAll(rule.given)) {
          grown |= known.addAll(rule.following);
          if (rule.isKey) {
            rows.addAll(rule.following);
          }
        }
      }
    }
    return rows;
  }
}
