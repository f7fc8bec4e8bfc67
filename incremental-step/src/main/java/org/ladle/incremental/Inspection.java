package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.LOCK_TIMEOUT_SECONDS;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.core.setting.Declared;
import org.ladle.core.setting.Problems;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.Settings;
import org.ladle.core.step.Connector;
import org.ladle.core.step.Steps;
import org.ladle.core.step.Surroundings;
import org.ladle.database.Column;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.Table;

/** A read-only look into the step's databases, where whatever fails becomes a problem. */
final class Inspection implements AutoCloseable {
  final Surroundings surroundings;
  final Problems problems;
  private final Map<String, Session> sessions = new HashMap<>();

  Inspection(Surroundings surroundings, Problems problems) {
    this.surroundings = surroundings;
    this.problems = problems;
  }

  Optional<Connector> connector(Settings settings, Setting<String> setting) {
    return settings
        .find(setting)
        .flatMap(name -> Steps.connector(surroundings, name, setting, problems));
  }

  Optional<Session> session(Connector connector, Setting<String> setting) {
    try {
      return Optional.of(sessions.computeIfAbsent(connector.name(), name -> open(connector)));
    } catch (DatabaseException e) {
      problems.add(setting, LadleException.describe(e));
      return Optional.empty();
    }
  }

  /** Whether the database takes what a setting makes of this work. */
  boolean accepts(Session session, Declared setting, Runnable work) {
    Optional<DatabaseException> refusal = refusal(session, work);
    refusal.ifPresent(
        e -> problems.add(setting, TEXT.get("sql.refused", LadleException.describe(e))));
    return !refusal.isPresent();
  }

  /** The table of this name; if there is none, that is the setting's problem. */
  Optional<Table> table(Session session, Optional<String> schema, String name, Declared setting) {
    Optional<Table> table = session.catalog().find(schema, name);
    if (!table.isPresent()) {
      Optional<String> meant = schema.isPresent() ? schema : session.catalog().preferredSchema();
      problems.add(
          setting,
          TEXT.get("table.missing", meant.map(s -> s + ".").orElse("") + name, session.name()));
    }
    return table;
  }

  /** The column of this name; if there is none, that is the setting's problem. */
  Optional<Column> column(Table table, String name, Declared setting) {
    Optional<Column> column = table.column(name);
    if (!column.isPresent()) {
      problems.add(
          setting,
          TEXT.get("column.missing", name, table.name(), String.join(", ", table.columnNames())));
    }
    return column;
  }

  private Session open(Connector connector) {
    Session session = Session.openAny(connector, surroundings.stop());
    try {
      return session.begin(
          Session.Mode.SNAPSHOT, surroundings.settings().get(LOCK_TIMEOUT_SECONDS));
    } catch (LadleException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public void close() {
    sessions.values().forEach(Session::close);
  }

  /** Why the database does not take some work. The transaction stays usable. */
  static Optional<DatabaseException> refusal(Session session, Runnable work) {
    if (session.dialect().isPostgres()) {
      return session.attempt(work, "0A", "2", "3", "4");
    }
    try {
      work.run();
      return Optional.empty();
    } catch (DatabaseException e) {
      return Optional.of(e);
    }
  }
}
