package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ladle.database.Dialect;
import org.ladle.database.ForeignKey;
import org.ladle.database.Index;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.TableName;

/** Tells a dry run why the database would refuse to repoint or delete some facts. */
final class FactRefusals {
  private final Session session;
  private final ForeignKey key;
  private final TableName facts;

  /** The condition for the facts, as {@code f}. */
  private final String orphaned;

  FactRefusals(Session session, ForeignKey key, String orphaned) {
    this.session = session;
    this.key = key;
    this.facts = key.from();
    this.orphaned = orphaned;
  }

  /** Takes the new values by column. */
  Optional<String> ofRepointing(Map<String, String> values) {
    return session.catalog().table(facts).indexes().stream()
        .filter(index -> index.isUnique() && index.columns().containsAll(values.keySet()))
        .filter(index -> !key.isSelfReference() && collide(index, values))
        .findFirst()
        .map(index -> TEXT.get("violation.unique", index.name()));
  }

  private boolean collide(Index index, Map<String, String> values) {
    List<String> names = index.columns().stream().map(facts::quote).collect(toList());
    String rows =
        String.format(
            "SELECT %s FROM %s f WHERE ",
            Sql.list(
                index.columns(),
                name -> (values.containsKey(name) ? "0 AS " : "") + facts.quote(name)),
            facts.sql());
    return session.holds(
        String.format(
            "EXISTS (SELECT 1 FROM (%1$s%2$s UNION ALL %1$s%3$s) r WHERE %4$s GROUP BY %5$s HAVING count(*) > 1)",
            rows,
            orphaned,
            Sql.all(values.entrySet(), v -> "f." + facts.quote(v.getKey()) + " = " + v.getValue()),
            Sql.all(names, name -> name + " IS NOT NULL"),
            String.join(", ", names)));
  }

  Optional<String> ofDeleting() {
    return session.catalog().foreignKeys(facts).stream()
        .filter(other -> other.to().equals(facts) && !other.isSelfReference() && restricts(other))
        .filter(
            other ->
                session.holds(
                    String.format(
                        "EXISTS (SELECT 1 FROM %s f JOIN %s c ON %s WHERE %s)",
                        facts.sql(), other.from().sql(), other.joins("c", "f"), orphaned)))
        .findFirst()
        .map(other -> TEXT.get("violation.referenced", other));
  }

  private boolean restricts(ForeignKey other) {
    Dialect dialect = session.dialect();
    return session.holds(
        dialect.isPostgres()
            ? String.format(
                "EXISTS (SELECT FROM pg_constraint WHERE conrelid = %s AND confrelid = %s AND confdeltype IN ('a', 'r'))",
                other.from().regclass(), facts.regclass())
            : String.format(
                "EXISTS (SELECT 1 FROM information_schema.referential_constraints WHERE constraint_schema = %s"
                    + " AND table_name = %s AND referenced_table_name = %s AND delete_rule IN ('RESTRICT', 'NO ACTION'))",
                dialect.literal(other.from().schema()),
                dialect.literal(other.from().name()),
                dialect.literal(facts.name())));
  }
}
