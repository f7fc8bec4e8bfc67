package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.ladle.core.LadleException;
import org.ladle.database.ForeignKey;
import org.ladle.database.Session;
import org.ladle.database.Sql;
import org.ladle.database.Table;
import org.ladle.database.TableName;
import org.ladle.incremental.Choices.OnReferencedDelete;

/** Deals with the facts that point at rows about to be removed. A dry run only counts them. */
final class References {
  private final Load load;
  private final Session session;
  private final TargetRows target;
  private final Delta delta;

  References(Load load, TargetRows target, Delta delta) {
    this.load = load;
    this.session = load.session;
    this.target = target;
    this.delta = delta;
  }

  /**
   * Points staged rows at the null row whose parent in the same table is nowhere. The source may
   * keep such a reference after its parent has gone, and must not bring it back.
   */
  static void mendDangling(Load load, Delivery delivery) {
    Plan plan = load.plan;
    if (!plan.keepsNullRow || !plan.deletes.isPresent()) {
      return;
    }
    for (ForeignKey key : plan.deletes.get().references) {
      Optional<List<Slot>> children = load.shape.filling(key.columns());
      Optional<List<Slot>> parents = load.shape.filling(key.referenced());
      if (key.isSelfReference() && children.isPresent() && parents.isPresent()) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < key.columns().size(); i++) {
          if (!children.get().get(i).constant.isPresent()) {
            values.add(
                children.get().get(i).sql
                    + " = "
                    + delivery.target.nullRow.get().value(parents.get().get(i).column));
          }
        }
        String joins =
            "(" + Slot.list(children.get(), "s") + ") = (" + Slot.list(parents.get(), "t") + ")";
        String update =
            String.format(
                "UPDATE %1$s s SET %2$s WHERE (%3$s) IS NOT NULL AND NOT EXISTS (SELECT 1 FROM %4$s t WHERE %5$s) AND NOT EXISTS (SELECT 1 FROM %6$s t WHERE %5$s AND NOT %7$s)",
                delivery.stage.table,
                String.join(", ", values),
                Slot.list(children.get(), "s"),
                delivery.target.all(),
                joins,
                delivery.stage.good(),
                load.shape.marked("t"));
        load.hashed(() -> load.session.update(update));
      }
    }
  }

  void release() {
    load.counts.repointed = 0;
    TableName name = target.target.name;
    if (!target.isNew()) {
      VisibleReferences.require(session, name);
    }
    List<FactLookup> lookups = target.lookedUpBy();
    Map<String, ForeignKey> keys = new LinkedHashMap<>();
    Stream.concat(
            load.plan.deletes.get().references.stream(), lookups.stream().map(l -> l.reference))
        .forEach(key -> keys.putIfAbsent(key.toString(), key));
    if (load.plan.deletes.get().onReferenced == OnReferencedDelete.DELETE_FACTS
        && session.dialect().isPostgres()) {
      for (ForeignKey key : keys.values()) {
        if (!key.isSelfReference()) {
          refuseOrphansOfFacts(Collections.singletonList(key), orphaned(key), keys.values());
        }
      }
    }
    for (ForeignKey key : keys.values()) {
      VisibleReferences.requireFacts(session, name, key.from());
      boolean indexed = session.catalog().table(key.from()).isIndexedOn(key.columns());
      Optional<FactLookup> lookup =
          lookups.stream().filter(l -> l.reference.toString().equals(key.toString())).findAny();
      load.counts.repointed +=
          target.joining(
              delta.match,
              () -> load.joining(key.from().sql(), indexed, () -> release(key, lookup)));
    }
  }

  /** Deals with the facts of one reference, and gives the number that now point at the null row. */
  private long release(ForeignKey key, Optional<FactLookup> lookup) {
    DeletePlan plan = load.plan.deletes.get();
    String orphaned = orphaned(key);
    String orphans = " FROM " + facts(key) + " f WHERE " + orphaned;
    long facts = session.number("SELECT count(*)" + orphans);
    if (facts == 0) {
      return 0;
    }
    lookup.ifPresent(found -> found.requireOwnColumn(session));
    FactRefusals refusals = new FactRefusals(session, key, orphaned);
    if (plan.onReferenced == OnReferencedDelete.NULL_ROW) {
      if (lookup.filter(FactLookup::isInKey).isPresent()) {
        throw new LadleException(TEXT.get("references.in_key", facts, key, key.to()));
      }
      Map<String, String> values = toNullRow(key);
      lookup.filter(any -> !load.dry).ifPresent(found -> found.await(session, orphaned));
      String set =
          Sql.list(values.entrySet(), v -> key.from().quote(v.getKey()) + " = " + v.getValue());
      write(
          key,
          facts,
          "UPDATE " + key.from().sql() + " f SET " + set + " WHERE " + orphaned,
          () -> refusals.ofRepointing(values),
          "references.repoint_refused");
      return facts;
    }
    if (plan.onReferenced == OnReferencedDelete.DELETE_FACTS && !key.isSelfReference()) {
      write(
          key,
          facts,
          load.sql.delete(key.from(), "f", Optional.empty()) + " WHERE " + orphaned,
          refusals::ofDeleting,
          "references.delete_refused");
      load.context.log(TEXT.get("references.deleted", facts, key));
      return 0;
    }
    String example =
        session
            .text(
                "SELECT "
                    + load.sql.named(
                        session.dialect(),
                        key.columns(),
                        name -> name,
                        name -> "f." + key.from().quote(name))
                    + orphans
                    + " LIMIT 1")
            .orElse("");
    throw new LadleException(
        TEXT.get(
            key.isSelfReference() ? "references.own" : "references.exist",
            facts,
            key,
            key.to(),
            example));
  }

  /**
   * Facts may be a dimension themselves. A lookup of them stands in the way of their deletion, as a
   * foreign key without an action would.
   *
   * @param path the references from the target to the facts; all but the first cascade
   * @param going the condition for those facts, as {@code f}
   * @param direct the references to the target, whose facts are deleted in any case
   */
  private void refuseOrphansOfFacts(
      List<ForeignKey> path, String going, Collection<ForeignKey> direct) {
    TableName facts = path.get(path.size() - 1).from();
    List<ForeignKey> enforced =
        session.catalog().foreignKeys(facts).stream()
            .filter(key -> key.to().equals(facts))
            .collect(toList());
    for (FactLookup lookup : FactLookup.into(session, session.catalog().table(facts))) {
      ForeignKey key = lookup.reference;
      if (enforced.stream().anyMatch(other -> other.toString().equals(key.toString()))) {
        continue;
      }
      VisibleReferences.requireFacts(session, facts, key.from());
      List<String> conditions = new ArrayList<>();
      conditions.add(pointsAt(key, going));
      if (key.isSelfReference()) {
        conditions.add("NOT " + going);
      }
      if (key.from().equals(target.target.name)) {
        conditions.add("NOT " + isInDelta("s.op = 'delete'"));
      } else {
        direct.stream()
            .filter(other -> other.from().equals(key.from()))
            .forEach(other -> conditions.add("NOT " + orphaned(other)));
      }
      String left =
          "SELECT count(*) FROM "
              + key.from().sql()
              + " f WHERE "
              + String.join(" AND ", conditions);
      long orphans = load.hashed(() -> session.number(left));
      if (orphans > 0) {
        throw new LadleException(
            TEXT.get(
                "references.delete_refused",
                path.get(0),
                TEXT.get("references.looked_up", orphans, key, facts)));
      }
    }
    for (ForeignKey key : enforced) {
      if (path.stream().noneMatch(step -> step.toString().equals(key.toString()))
          && cascades(key)) {
        List<ForeignKey> longer = new ArrayList<>(path);
        longer.add(key);
        refuseOrphansOfFacts(longer, pointsAt(key, going), direct);
      }
    }
  }

  /** Whether the row {@code f} points at one that meets a condition, there as {@code f} too. */
  private static String pointsAt(ForeignKey key, String condition) {
    return String.format(
        "EXISTS (SELECT FROM (SELECT * FROM %s f WHERE %s) p WHERE %s)",
        key.to().sql(), condition, key.joins("f", "p"));
  }

  private boolean cascades(ForeignKey key) {
    return session.holds(
        String.format(
            "EXISTS (SELECT FROM pg_constraint WHERE conrelid = %s AND confrelid = %s AND confdeltype = 'c')",
            key.from().regclass(), key.to().regclass()));
  }

  /** Whether the fact {@code f} points at a row that goes, and does not go itself. */
  private String orphaned(ForeignKey key) {
    String points =
        String.format(
            "EXISTS (SELECT 1 FROM %s t JOIN %s s ON %s WHERE s.op = 'delete' AND %s)",
            key.to().sql(), Merge.DELTA, delta.joins("t"), key.joins("f", "t"));
    return key.isSelfReference() && !isForeseen(key)
        ? points + " AND NOT " + isInDelta("s.op = 'delete'")
        : points;
  }

  /** Whether a dry run has to tell from the delta which parents the target's rows would have. */
  private boolean isForeseen(ForeignKey key) {
    return load.dry && key.isSelfReference() && load.shape.filling(key.columns()).isPresent();
  }

  private String facts(ForeignKey key) {
    if (!isForeseen(key)) {
      return key.from().sql();
    }
    List<Slot> slots = load.shape.filling(key.columns()).get();
    return String.format(
        "(SELECT %s FROM %s f WHERE NOT %s UNION ALL SELECT %s FROM %s WHERE op <> 'delete')",
        Sql.list(slots, slot -> "f." + slot.column.sql()),
        key.from().sql(),
        isInDelta("true"),
        Slot.names(slots),
        Merge.DELTA);
  }

  private String isInDelta(String condition) {
    return String.format(
        "EXISTS (SELECT 1 FROM %s s WHERE %s AND %s)", Merge.DELTA, delta.joins("f"), condition);
  }

  /** The new values by column. A fact keeps its source id: each source has its own null row. */
  private Map<String, String> toNullRow(ForeignKey key) {
    Table dimension = session.catalog().table(key.to());
    Optional<String> ownSource =
        Publication.nullRowSource(load.plan).map(slot -> slot.column.name());
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = 0; i < key.columns().size(); i++) {
      String referenced = key.referenced().get(i);
      if (!ownSource.equals(Optional.of(referenced))) {
        values.put(
            key.columns().get(i),
            target.nullRow.get().stored(key.to(), dimension.column(referenced).get()));
      }
    }
    return values;
  }

  /** Runs a statement on so many facts; a dry run asks what would stand in its way. */
  private void write(
      ForeignKey key,
      long facts,
      String statement,
      Supplier<Optional<String>> foreseen,
      String refusalKey) {
    Optional<String> refusal =
        load.dry
            ? foreseen.get()
            : session
                .attempt(
                    () -> ReadBack.requireCount(key.from(), session.update(statement), facts), "23")
                .map(LadleException::describe);
    if (refusal.isPresent()) {
      throw new LadleException(TEXT.get(refusalKey, key, refusal.get()));
    }
  }
}
