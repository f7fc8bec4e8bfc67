package org.ladle.view.postgres;

import static org.ladle.view.postgres.Site.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.ladle.core.LadleException;
import org.ladle.database.Session;
import org.ladle.view.definition.ViewDefinition;

/** Puts a group's objects into the warehouse and the sources, and takes them out again. */
final class Installation {
  private final Site site;
  private final Ledger.Entries entries;
  private final ViewTables tables;

  Installation(Site site, Ledger.Entries entries) {
    this.site = site;
    this.entries = entries;
    this.tables = new ViewTables(site.warehouse, site.plan.schema);
  }

  /** What the warehouse needs for one view. It takes an open transaction. */
  List<String> statementsFor(ViewDefinition view) {
    Optional<String> owner = site.ledger.otherOwner(view.name());
    if (owner.isPresent()) {
      throw new LadleException(TEXT.get("view.other_group", view.name(), owner.get()));
    }
    return tables.prepare(view, entries.definitions.containsKey(view.name()));
  }

  /** All that the warehouse needs. It takes an open transaction. */
  List<String> warehouseStatements() {
    List<String> statements = new ArrayList<>();
    if (!site.ledger.exists()) {
      statements.addAll(site.ledger.create());
    }
    for (String view : entries.definitions.keySet()) {
      if (site.group.views().stream().noneMatch(kept -> kept.name().equals(view))) {
        statements.addAll(tables.drop(view));
      }
    }
    site.group.views().forEach(view -> statements.addAll(statementsFor(view)));
    return statements;
  }

  /** The sources whose capture is missing, damaged, made for other columns, or no longer needed. */
  List<String> staleSources() {
    List<String> stale = new ArrayList<>();
    for (String source : site.plan.sources.keySet()) {
      Ledger.SourceEntry known = entries.sources.get(source);
      if (known == null ? site.group.sources().contains(source) : !isIntact(source, known)) {
        stale.add(source);
      }
    }
    return stale;
  }

  private boolean isIntact(String source, Ledger.SourceEntry known) {
    Capture capture = site.capture(source);
    if (!capture.signature().equals(known.signature)) {
      return false;
    }
    Session session =
        site.session(source).begin(Session.Mode.SNAPSHOT, site.plan.lockTimeoutSeconds);
    List<String> objects = new ArrayList<>();
    objects.add(capture.state());
    capture.tables().forEach(table -> objects.add(capture.log(table)));
    boolean intact =
        objects.stream().allMatch(name -> session.holds("to_regclass('" + name + "') IS NOT NULL"))
            && session
                .text("SELECT " + Fingerprints.structure(capture))
                .equals(Optional.of(known.structure));
    session.rollback();
    return intact;
  }

  /** Gives each statement that an install would run now, after the name of its connection. */
  void print(BiConsumer<String, String> statements) {
    for (String source : staleSources()) {
      String connection = site.session(source).name();
      Capture capture = site.capture(source);
      if (entries.sources.containsKey(source)) {
        statements.accept(connection, "DROP SCHEMA IF EXISTS " + capture.schema() + " CASCADE");
      }
      if (!capture.tables().isEmpty()) {
        capture.create().forEach(all -> all.forEach(sql -> statements.accept(connection, sql)));
      }
    }
    site.begin();
    warehouseStatements().forEach(sql -> statements.accept(site.warehouse.name(), sql));
    site.warehouse.rollback();
  }

  /** Gives sources a new capture, or none where no view reads them. The ledger forgets the old. */
  void renew(List<String> sources, Consumer<String> log) {
    for (String source : sources) {
      Capture capture = site.capture(source);
      SourceSchema schema = new SourceSchema(site.session(source), site.plan.lockTimeoutSeconds);
      schema.drop(capture.schema());
      entries.sources.remove(source);
      if (!capture.tables().isEmpty()) {
        schema.create(capture);
      }
      String key = capture.tables().isEmpty() ? "capture.removed" : "capture.installed";
      log.accept(TEXT.get(key, source, capture.schema()));
    }
  }

  /** Fails where the ledger is about to forget a capture that no connection leads to. */
  void requireAllSources() {
    entries.sources.forEach(
        (source, known) -> {
          if (!site.plan.sources.containsKey(source)) {
            throw new LadleException(TEXT.get("source.unlisted", source, known.captureSchema));
          }
        });
  }

  /** Removes all of it. The views go last, but are tried first, as others may depend on them. */
  void remove(Consumer<String> log) {
    site.begin();
    site.lockLedger();
    for (String view : entries.definitions.keySet()) {
      tables.drop(view).forEach(site.warehouse::execute);
    }
    renew(new ArrayList<>(site.plan.sources.keySet()), log);
    if (site.ledger.exists()) {
      site.ledger.clear();
      site.ledger.dropIfEmpty();
    }
    site.warehouse.commit();
  }
}
