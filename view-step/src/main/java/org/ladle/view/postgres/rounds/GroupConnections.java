package org.ladle.view.postgres.rounds;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.ladle.core.LadleException;
import org.ladle.core.Messages;
import org.ladle.core.StopSignal;
import org.ladle.database.dialect.Database;
import org.ladle.database.session.Session;
import org.ladle.view.definition.Group;
import org.ladle.view.definition.ViewDefinition;
import org.ladle.view.postgres.Plan;
import org.ladle.view.postgres.Signatures;
import org.ladle.view.postgres.capture.Capture;
import org.ladle.view.postgres.capture.CapturedSource;
import org.ladle.view.postgres.capture.PlanOutdated;
import org.ladle.view.postgres.expressions.Expressions;
import org.ladle.view.postgres.expressions.SourceLocale;
import org.ladle.view.postgres.storage.Ledger;
import org.ladle.view.postgres.storage.StagingTables;
import org.ladle.view.postgres.storage.StoredView;
import org.ladle.view.postgres.storage.TriggerAndPolicyCheck;
import org.ladle.view.sql.Postgres;

/** A plan's open connections. After a failure they can only be closed. */
final class GroupConnections implements AutoCloseable {
  static final Messages TEXT = Messages.of(GroupConnections.class);

  final Plan plan;
  final Group group;
  final Database warehouse;
  final Expressions expressions;
  final StagingTables staging;
  final Ledger ledger;

  private final StopSignal stop;
  private final Map<String, Database> sessions = new LinkedHashMap<>();
  private final Map<String, String> captureSchemas = new LinkedHashMap<>();
  private Ledger.Entries entries = new Ledger.Entries();
  private boolean translated;

  GroupConnections(Plan plan, StopSignal stop) {
    this.plan = plan;
    this.group = plan.group();
    this.stop = stop;
    this.warehouse = Postgres.open(plan.warehouse(), stop);
    this.expressions = new Expressions(warehouse, this::localeOf);
    this.staging = new StagingTables(warehouse, group, expressions, plan.lockTimeoutSeconds());
    this.ledger = new Ledger(warehouse, plan.schema(), plan.name());
  }

  /** Does work on the group while no other run does, given what the ledger then holds. */
  void inTurn(Consumer<Ledger.Entries> work) {
    long key = Signatures.lockKey(plan.schema(), plan.name());
    warehouse.atClose(
        String.format(
            "SELECT pg_advisory_unlock(%s) FROM pg_locks WHERE locktype = 'advisory'"
                + " AND pid = pg_backend_pid() AND (classid::bigint << 32 | objid::bigint) = %1$s",
            key));
    begin().execute("SELECT pg_advisory_lock(" + key + ")");
    if (expressions.areOutdated()) {
      throw new PlanOutdated();
    }
    Ledger.Entries found = read();
    warehouse.rollback();
    work.accept(found);
    warehouse.execute("SELECT pg_advisory_unlock(" + key + ")");
    warehouse.rollback();
  }

  /** Makes the views' expressions ready, once, in a transaction of its own. */
  void translateExpressions() {
    if (!translated) {
      Postgres.set(begin(), "synchronous_commit", "off");
      expressions.translateAll(group.views());
      warehouse.commit();
      translated = true;
    }
  }

  private SourceLocale localeOf(String source) {
    Database session = session(source).begin(Session.Mode.SNAPSHOT, plan.lockTimeoutSeconds());
    SourceLocale locale = new SourceLocale(session, group.tablesOf(source));
    session.rollback();
    return locale;
  }

  /** Commits rows and positions, if nothing can have kept one of them from being written. */
  void commitViews() {
    TriggerAndPolicyCheck.refuse(warehouse, plan);
    warehouse.commit();
  }

  /** Until the transaction ends, keeps other groups from creating or dropping the ledger. */
  void lockLedger() {
    warehouse.execute(
        "SELECT pg_advisory_xact_lock(" + Signatures.lockKey(plan.schema(), "") + ")");
  }

  Database begin() {
    return warehouse.begin(Session.Mode.WRITE, plan.lockTimeoutSeconds());
  }

  /**
   * Reads the ledger, and with it where each source's capture is. A new one is named after this
   * warehouse and group, so that others can share the source, and a failed install is found again.
   */
  Ledger.Entries read() {
    if (captureSchemas.isEmpty()) {
      // Later rounds leave it to their commits.
      TriggerAndPolicyCheck.refuse(warehouse, plan);
    }
    entries = ledger.read();
    for (String source : plan.sources().keySet()) {
      Ledger.SourceEntry known = entries.sources.get(source);
      String schema = known == null ? newCaptureSchema(source) : known.captureSchema;
      if (!schema.matches("ladle_[0-9a-f]+")) {
        throw new LadleException(TEXT.get("warehouse.damaged", Postgres.literal(schema)));
      }
      captureSchemas.put(source, schema);
    }
    return entries;
  }

  private String newCaptureSchema(String source) {
    String database =
        warehouse
            .text("SELECT system_identifier || current_database() FROM pg_control_system()")
            .orElse("");
    return Signatures.captureSchema(database, plan.schema(), plan.name(), source);
  }

  Capture capture(String source) {
    return new Capture(
        Objects.requireNonNull(captureSchemas.get(source)),
        group.tablesOf(source),
        Optional.ofNullable(entries.sources.get(source)).map(known -> known.signature));
  }

  Database session(String source) {
    return sessions.computeIfAbsent(
        source, name -> Postgres.open(Objects.requireNonNull(plan.sources().get(name)), stop));
  }

  /** The sources that the views read. */
  List<CapturedSource> sources() {
    List<CapturedSource> sources = new ArrayList<>();
    for (String name : group.sources()) {
      sources.add(
          new CapturedSource(name, session(name), capture(name), plan.lockTimeoutSeconds()));
    }
    return sources;
  }

  StoredView stored(ViewDefinition view) {
    return new StoredView(warehouse, plan.schema(), view, staging);
  }

  /** Ends every open transaction. */
  void rollback() {
    warehouse.rollback();
    sessions.values().forEach(Database::rollback);
  }

  @Override
  public void close() {
    sessions.values().forEach(Database::close);
    warehouse.close();
  }
}
