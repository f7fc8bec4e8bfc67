package org.ladle.database.postgres;

import static org.ladle.database.postgres.PostgresSyntax.SQL;

import java.util.Arrays;
import java.util.List;
import org.ladle.database.session.Session;

/**
 * An event trigger that takes a table out of a publication as it loses its replica identity, so
 * that the application's updates and deletes go on. Only a superuser can make one. Its function has
 * a schema of its own, and all three have the publication's name.
 */
final class PublicationGuard {
  /** The commands that can take a key's index or column away. */
  private static final String COMMANDS =
      "'ALTER TABLE', 'ALTER TYPE', 'DROP INDEX', 'DROP TYPE', 'DROP DOMAIN', 'DROP COLLATION', 'DROP FUNCTION',"
          + " 'DROP ROUTINE', 'DROP EXTENSION', 'DROP SCHEMA', 'DROP OWNED'";

  /** A command that waited for other tables than its own could end in a deadlock. */
  private static final String OWN_TABLE =
      " AND c.oid IN (SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND mode ~ '(Access|Update)ExclusiveLock')";

  private final Session session;
  private final String name;
  private final String isMissing;

  PublicationGuard(Session session, String name) {
    this.session = session;
    this.name = name;
    isMissing =
        "NOT EXISTS (SELECT FROM pg_event_trigger WHERE evtname = " + SQL.literal(name) + ")";
  }

  boolean isMissing() {
    return session.holds(isMissing);
  }

  void createIfAllowed() {
    if (session.holds(
        isMissing
            + " AND current_setting('is_superuser') = 'on' AND EXISTS (SELECT FROM pg_language WHERE lanname = 'plpgsql')")) {
      creation().forEach(session::execute);
    }
  }

  List<String> creation() {
    Publication publication = new Publication(session, name);
    return Arrays.asList(
        removal(),
        "CREATE SCHEMA " + name,
        String.format(
            "CREATE FUNCTION %1$s.%1$s() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp"
                + " AS $$DECLARE part regclass; BEGIN FOR part IN %2$s LOOP EXECUTE '%3$s' || part; END LOOP; END$$",
            name, publication.harmed() + OWN_TABLE, publication.dropping()),
        String.format(
            "CREATE EVENT TRIGGER %1$s ON ddl_command_end WHEN TAG IN (%2$s) EXECUTE FUNCTION %1$s.%1$s()",
            name, COMMANDS),
        "ALTER EVENT TRIGGER " + name + " ENABLE ALWAYS");
  }

  String removal() {
    return "DROP SCHEMA IF EXISTS " + name + " CASCADE";
  }
}
