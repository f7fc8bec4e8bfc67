package org.ladle.view.postgres;

import static org.ladle.view.postgres.Site.TEXT;

import java.util.LinkedHashMap;
import java.util.Map;
import org.ladle.core.LadleException;
import org.ladle.view.definition.SourceTable;
import org.ladle.view.definition.ViewDefinition;

/** Computes all views afresh, from one snapshot of each source, while the sources carry on. */
final class Reload {
  private final Site site;
  private final Tally tally = new Tally();
  private final Map<String, Contact> contacts = new LinkedHashMap<>();
  private final Map<String, Position> positions = new LinkedHashMap<>();
  private final long startNanos = System.nanoTime();

  Reload(Site site) {
    this.site = site;
    tally.rebuild = true;
  }

  /**
   * Fills the views, and commits the warehouse's open transaction.
   *
   * @param old what the ledger held; it vouches for those of the captures that it names
   * @return what the ledger holds now
   */
  Ledger.Entries run(Ledger.Entries old) {
    int tag = site.workspace.newTag();
    for (Source source : site.sources()) {
      copy(source, old, tag);
    }
    site.ledger.clear();
    Ledger.Entries entries = new Ledger.Entries();
    Map<String, String> definitions = Definitions.of(site.group);
    for (ViewDefinition view : site.group.views()) {
      int load = old.load(view.name()) + 1;
      SqlRows all =
          SqlRows.joinAll(view, alias -> SqlRows.tagged(site.workspace, view, alias, tag));
      site.stored(view).reload(all, load, tally);
      site.ledger.addView(entries, view.name(), definitions.getOrDefault(view.name(), ""), load);
    }
    contacts.forEach(
        (name, contact) -> {
          Capture capture = site.capture(name);
          site.ledger.addSource(
              entries,
              name,
              new Ledger.SourceEntry(
                  capture.schema(),
                  capture.signature(),
                  contact.structure,
                  contact.contents + site.expressions.signature()));
        });
    site.ledger.advance(entries, site.group.views(), positions);
    site.commitViews();
    tally.committed(startNanos, site.workspace);
    return entries;
  }

  Tally tally() {
    return tally;
  }

  private void copy(Source source, Ledger.Entries old, int tag) {
    Contact contact = source.visit("false");
    Ledger.SourceEntry known = old.sources.get(source.name);
    if (known != null && !known.structure.equals(contact.structure)) {
      throw source.captureBroken();
    }
    for (SourceTable table : source.capture.tables()) {
      site.workspace.fillWhole(table, tag, source.session);
      tally.queries++;
    }
    if (!source.leaveUnchanged(contact)) {
      throw new LadleException(TEXT.get("source.partitions_moved", source.name));
    }
    contacts.put(source.name, contact);
    positions.put(source.name, Position.at(contact.snapshot, source.harden(highest(old, source))));
  }

  /** A restored source's counter must not repeat a value that the warehouse once stored. */
  private static long highest(Ledger.Entries old, Source source) {
    long counter = 0;
    for (String view : old.definitions.keySet()) {
      Position position = old.positions(view).get(source.name);
      counter = position == null ? counter : Math.max(counter, position.counter);
    }
    return counter;
  }
}
