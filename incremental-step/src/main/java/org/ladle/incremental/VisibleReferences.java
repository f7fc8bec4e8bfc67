package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ladle.core.LadleException;
import org.ladle.database.Session;
import org.ladle.database.TableName;

/**
 * A foreign key that cascades acts on all facts, whatever the session may see. So rows are removed
 * only where it sees all such keys, and all their facts.
 */
final class VisibleReferences {

  /** On all databases, each of these shows every foreign key, in MySQL and in MariaDB. */
  private static final List<String> SHOWING =
      Arrays.asList("ALL PRIVILEGES", "SELECT", "REFERENCES");

  private static final Pattern GLOBAL_GRANT = Pattern.compile("GRANT ([A-Z_, ]+) ON \\*\\.\\* TO ");
  private static final Pattern PARTIAL_REVOKE =
      Pattern.compile("REVOKE ([A-Z_, ]+) ON (?!.(mysql|sys).\\.\\*)");

  private static final String CASCADING =
      " FROM pg_constraint WHERE contype = 'f' AND confdeltype IN ('c', 'n', 'd') AND conparentid = 0";

  private VisibleReferences() {}

  /**
   * To be asked before rows are removed from a table.
   *
   * @throws LadleException with the right to grant, if that could touch facts which are not seen
   */
  static void require(Session session, TableName target) {
    if (session.dialect().isPostgres()) {
      refuseRowSecurity(session, target);
      refuseKeysToRelatives(session, target);
    } else if (!seesAllDatabases(session)) {
      String user = session.text("SELECT CURRENT_USER()").orElse("");
      throw new LadleException(
          TEXT.get("references.hidden", target, user.replaceFirst("(.*)@(.*)", "'$1'@'$2'")));
    }
  }

  /** The same for facts that point at the table without a foreign key, which would be orphans. */
  static void requireFacts(Session session, TableName target, TableName facts) {
    if (session.dialect().isPostgres()
        && session.holds("row_security_active(" + facts.regclass() + ")")) {
      throw new LadleException(TEXT.get("references.row_security", target, facts));
    }
  }

  private static void refuseRowSecurity(Session session, TableName target) {
    session
        .text(
            "SELECT conrelid::regclass::text"
                + CASCADING
                + " AND row_security_active(conrelid) AND confrelid = "
                + target.regclass())
        .ifPresent(
            facts -> {
              throw new LadleException(TEXT.get("references.row_security", target, facts));
            });
  }

  /** The target's own foreign keys lack those to its partitions, and to the table it is one of. */
  private static void refuseKeysToRelatives(Session session, TableName target) {
    List<String> refusals =
        session.query(
            String.format(
                "WITH RECURSIVE below (id) AS (SELECT %1$s::oid UNION"
                    + " SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = id)"
                    + " SELECT conrelid::regclass::text, confrelid::regclass::text%2$s"
                    + " AND confrelid <> %1$s AND confrelid IN"
                    + " (TABLE below UNION SELECT relid::oid FROM pg_partition_ancestors(%1$s))",
                target.regclass(), CASCADING),
            row -> TEXT.get("references.relative", target, row.getString(1), row.getString(2)));
    if (!refusals.isEmpty()) {
      throw new LadleException(refusals.get(0));
    }
  }

  /** Unlike the information schema, SHOW GRANTS counts the roles that are active. */
  private static boolean seesAllDatabases(Session session) {
    List<String> grants = session.query("SHOW GRANTS", row -> row.getString(1));
    Set<String> held = rights(grants, GLOBAL_GRANT);
    held.removeAll(rights(grants, PARTIAL_REVOKE));
    return SHOWING.stream().anyMatch(held::contains);
  }

  private static Set<String> rights(List<String> grants, Pattern kind) {
    Set<String> rights = new HashSet<>();
    for (String grant : grants) {
      Matcher found = kind.matcher(grant);
      if (found.lookingAt()) {
        rights.addAll(Arrays.asList(found.group(1).split(", ?")));
      }
    }
    return rights;
  }
}
