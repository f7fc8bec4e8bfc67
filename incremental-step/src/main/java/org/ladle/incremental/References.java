package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.DatabaseException;
import org.ladle.database.ForeignKey;
import org.ladle.database.Session;
import org.ladle.database.Table;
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
    for (ForeignKey key : load.plan.deletes.get().references) {
      boolean indexed = session.catalog().table(key.from()).isIndexedOn(key.columns());
      load.counts.repointed +=
          target.joining(
              delta.match, () -> load.joining(key.from().sql(), indexed, () -> release(key)));
    }
  }

  /** Deals with the facts of one reference, and gives the number that now point at the null row. */
  private long release(ForeignKey key) {
    DeletePlan plan = load.plan.deletes.get();
    String orphaned = orphaned(key);
    long facts =
        session.number("SELECT count(*) FROM " + key.from().sql() + " f WHERE " + orphaned);
    if (facts == 0) {
      return 0;
    }
    if (plan.onReferenced == OnReferencedDelete.NULL_ROW) {

      write(
          key,
          "UPDATE " + key.from().sql() + " f SET " + toNullRow(key) + " WHERE " + orphaned,
          "references.repoint_refused");
      return facts;
    }
    if (plan.onReferenced == OnReferencedDelete.DELETE_FACTS && !key.isSelfReference()) {
      write(
          key,
          load.sql.delete(key.from(), "f", Optional.empty()) + " WHERE " + orphaned,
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
                    + " FROM "
                    + key.from().sql()
                    + " f WHERE "
                    + orphaned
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

  /** Whether the fact {@code f} points at a row that goes, and does not go itself. */
  private String orphaned(ForeignKey key) {
    String points =
        String.format(
            "EXISTS (SELECT 1 FROM %s t JOIN %s s ON %s WHERE s.op = 'delete' AND %s)",
            key.to().sql(), Merge.DELTA, delta.joins("t"), key.joins("f", "t"));
    if (!key.isSelfReference()) {
      return points;
    }
    // A dry run has not applied the updates that give rows a new parent.
    return points
        + " AND NOT EXISTS (SELECT 1 FROM "
        + Merge.DELTA
        + " s WHERE "
        + delta.match.columns("f", "s")
        + (load.dry ? ")" : " AND s.op = 'delete')");
  }

  /** The SET list. A fact keeps its source id, since each source has a null row of its own. */
  private String toNullRow(ForeignKey key) {
    Table dimension = session.catalog().table(key.to());
    Optional<String> ownSource =
        Publication.nullRowSource(load.plan).map(slot -> slot.column.name());
    List<String> values = new ArrayList<>();
    for (int i = 0; i < key.columns().size(); i++) {
      String referenced = key.referenced().get(i);
      if (!ownSource.equals(Optional.of(referenced))) {
        values.add(
            key.from().quote(key.columns().get(i))
                + " = "
                + target.nullRow.get().stored(key.to(), dimension.column(referenced).get()));
      }
    }
    return String.join(", ", values);
  }

  private void write(ForeignKey key, String statement, String refusalKey) {
    Optional<DatabaseException> refusal =
        load.dry ? Optional.empty() : session.attempt(() -> session.execute(statement), "23");
    if (refusal.isPresent()) {
      throw new LadleException(
          TEXT.get(refusalKey, key, refusal.get().getMessage()), refusal.get());
    }
  }
}
