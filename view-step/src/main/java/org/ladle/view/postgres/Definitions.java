package org.ladle.view.postgres;

import static org.ladle.view.postgres.Site.TEXT;

import java.util.Map;
import java.util.TreeMap;
import org.ladle.core.LadleException;
import org.ladle.view.definition.Group;

/** Tells whether the settings still say what was installed, in whatever order. */
final class Definitions {
  private Definitions() {}

  /** A digest for each view. */
  static Map<String, String> of(Group group) {
    Map<String, String> digests = new TreeMap<>();
    group.views().forEach(view -> digests.put(view.name(), Signatures.ofView(group, view)));
    return digests;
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
