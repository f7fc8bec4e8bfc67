package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.ladle.core.LadleException;
import org.ladle.database.Sql;
import org.ladle.database.Table;

/**
 * In a target without a unique key, a key may have several rows. Those outside the {@code
 * target_filter} then belong to somebody else. They have no identity but their values, so they are
 * noted whole, and every statement passes over rows that equal them.
 */
final class Bystanders {
  private static final String SHARED = "ladle_shared_keys";
  private static final String FOREIGN = "ladle_foreign_keys";

  private final Load load;
  private final TargetRows target;
  private final List<Function<String, String>> conditions = new ArrayList<>();

  /** Whether there are keys that have only bystanders. They stand in {@link #FOREIGN}. */
  private boolean anyForeign;

  Bystanders(Load load, TargetRows target) {
    this.load = load;
    this.target = target;
  }

  /** Notes the bystanders of the keys in a temporary table. */
  void findAmong(String keys) {
    Shape shape = load.shape;
    Optional<Table> table = target.target.table.filter(t -> !t.isUnique(shape.keyColumns()));
    if (!table.isPresent() || !target.target.filter.isPresent()) {
      return;
    }
    KeyMatch match = new KeyMatch(load.session, keys, shape.keys);
    // Versions that have ended in another scope are the past of a key that has moved.
    String shared =
        String.format(
            "SELECT %1$s, count(*) AS held, count(CASE WHEN t.scoped THEN 1 END) AS inside FROM %2$s t WHERE EXISTS (SELECT 1 FROM %3$s s WHERE %4$s)%5$s GROUP BY %1$s"
                + " HAVING count(*) > greatest(1, count(CASE WHEN t.scoped THEN 1 END))",
            Slot.list(shape.keys, "t"),
            target.matching(match, keys),
            keys,
            match.slots("t", "s"),
            load.plan.managed.versions.isPresent() ? " AND NOT t.gone" : "");
    if (target.joining(match, () -> load.materialize(SHARED, shared)) > 0) {
      note(table.get(), match);
      anyForeign =
          anyForeign
              || load.materialize(FOREIGN, "SELECT * FROM " + SHARED + " WHERE inside = 0") > 0;
    }
  }

  /** Fails a run that has added to a key's bystanders: each later run would add the row again. */
  void refuseNewOnes() {
    if (!anyForeign) {
      return;
    }
    List<Slot> keys = load.shape.keys;
    String alias = target.target.name.quote(target.target.name.name());
    KeyMatch match = new KeyMatch(load.session, FOREIGN, keys);
    String outside =
        String.format(
            "SELECT %s FROM %s %s WHERE %s IS NOT TRUE AND %s",
            Sql.list(keys, key -> alias + "." + key.column.sql() + " AS " + key.sql),
            target.target.name.sql(),
            alias,
            Sql.enclosed(target.target.filter.get()),
            load.plan.managed.versions.map(v -> v.isOpen(alias + "." + v.to.sql())).orElse("true"));
    String query =
        String.format(
            "SELECT min(%s) FROM (%s) t JOIN %s s ON %s GROUP BY %s HAVING count(*) > min(s.held) LIMIT 1",
            Shape.named(keys, "s"), outside, FOREIGN, match.slots("t", "s"), Slot.list(keys, "s"));
    Optional<String> key = load.hashed(() -> load.session.text(query));
    if (key.isPresent()) {
      throw new LadleException(TEXT.get("keys.outside_scope", key.get(), target.target.name));
    }
  }

  private void note(Table table, KeyMatch match) {
    String alias = table.name().quote(table.name().name());
    List<Slot> whole = new ArrayList<>();
    table.columns().forEach(column -> whole.add(Slot.internal("b" + whole.size(), column)));
    List<Slot> noted = new ArrayList<>(load.shape.keys);
    noted.addAll(whole);
    String name = "ladle_bystanders_" + conditions.size();
    String query =
        String.format(
            "SELECT %s FROM %s WHERE %s IS NOT TRUE AND EXISTS (SELECT 1 FROM %s ladle_s WHERE %s)",
            Sql.list(noted, slot -> alias + "." + slot.column.sql() + " AS " + slot.sql),
            target.target.relation(),
            Sql.enclosed(target.target.filter.get()),
            SHARED,
            match.columns(alias, "ladle_s"));
    load.hashed(() -> load.materialize(name, query));
    conditions.add(
        row ->
            String.format(
                "NOT EXISTS (SELECT 1 FROM %1$s WHERE %2$s AND NOT %3$s)",
                name,
                match.columns(row, name),
                Slot.differ(whole, slot -> slot.of(name), slot -> row + "." + slot.column.sql())));
  }

  /** Whether the table's row of this alias is none of them. */
  String exclude(String row) {
    return Sql.all(conditions, condition -> condition.apply(row));
  }
}
