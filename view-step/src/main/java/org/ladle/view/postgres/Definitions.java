package org.ladle.view.postgres;

import static org.ladle.view.postgres.Site.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.ladle.core.LadleException;
import org.ladle.view.definition.AliasColumn;
import org.ladle.view.definition.Group;
import org.ladle.view.definition.ViewDefinition;

/**
 * Tells whether the settings still say what was installed. Spacing, the names of aliases, the order
 * of views and the choice between the two SWEEPs make no difference.
 */
final class Definitions {
  private Definitions() {}

  /** A digest for each view. */
  static Map<String, String> of(Group group) {
    Map<String, String> digests = new TreeMap<>();
    group.views().forEach(view -> digests.put(view.name(), of(group, view)));
    return digests;
  }

  private static String of(Group group, ViewDefinition view) {
    List<String> parts = new ArrayList<>();
    view.tables().forEach(table -> parts.add(table.toString() + table.columns()));
    view.outputs().forEach((name, term) -> parts.add(name + "=" + term.sql(Definitions::name)));
    view.joins().forEach(join -> parts.add(join.sql(Definitions::name)));
    view.filters().forEach(filter -> parts.add(filter.sql(Definitions::name)));
    parts.add(view.algorithm().needsKeys() + " " + group.consistency().movesViewsTogether());
    parts.add(Integer.toString(view.identifyingOutput().orElse(-1)));
    return Digest.of(parts);
  }

  private static String name(AliasColumn column) {
    return column.alias() + "." + column.column().sql();
  }

  static void requireInstalled(Plan plan, Ledger.Entries entries) {
    if (entries.definitions.isEmpty()) {
      throw new LadleException(TEXT.get("group.not_installed", plan.name, plan.schema));
    }
    if (!entries.definitions.equals(of(plan.group))) {
      throw new LadleException(TEXT.get("group.changed", plan.name));
    }
  }
}
