package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.NULL_ROW_KEY;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Collections;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.ForeignKey;
import org.ladle.database.Session;
import org.ladle.database.TableName;
import org.ladle.incremental.Choices.OnMissing;

/**
 * A dimension that has been dropped or emptied would hand out its keys anew, while facts still hold
 * the old ones. Nothing says any more whose those were, and the facts' sources may no longer know.
 */
final class LostKeys {
  private LostKeys() {}

  /** Fails if the run could number rows of such a dimension: its target's, or placeholders. */
  static void refuse(Load load, TargetRows target) {
    Session session = load.session;
    if (!session.dialect().isPostgres()) {
      return;
    }
    if (!session.holds("EXISTS (SELECT FROM " + target.all() + " t WHERE NOT t.blank)")) {
      for (FactLookup lookup : FactLookup.into(session, target.target.name)) {
        ForeignKey key = lookup.reference;
        if (!load.shape.filling(key.referenced()).isPresent()) {
          refuse(load, key, !target.isNew());
        }
      }
    }
    for (Lookup lookup : load.shape.lookups) {
      if (lookup.onMissing == OnMissing.INSERT
          && lookup.matched.stream().noneMatch(slot -> slot.column.equals(lookup.keyColumn))
          && !session.holds("EXISTS (SELECT" + new DimensionRows(load, lookup).findable() + ")")) {
        KeyOrigin origin = KeyOrigin.of(session, lookup.dimension.name(), lookup.keyColumn.name());
        FactLookup.into(session, origin.table).stream()
            .map(other -> other.reference)
            .filter(key -> key.referenced().contains(origin.column))
            .forEach(key -> refuse(load, key, true));
      }
    }
  }

  private static void refuse(Load load, ForeignKey key, boolean dimensionExists) {
    Session session = load.session;
    TableName dimension = key.to();
    String referenced = key.referenced().get(0);
    if (dimensionExists && !session.catalog().table(dimension).column(referenced).isPresent()) {
      return;
    }
    Column column = session.catalog().table(key.from()).column(key.columns().get(0)).get();
    Optional<String> noted =
        TableNotes.read(session, dimension).get(TableNotes.NULL_ROW + referenced);
    boolean planned =
        dimension.equals(load.plan.target.name) && load.plan.managed.surrogate.isPresent();
    NullRow nullRow =
        NullRow.keyed(
            Collections.singletonList(column),
            noted.orElse(planned ? load.plan.nullRowKey : NULL_ROW_KEY.defaultText()));
    String lost =
        "SELECT count(*) FROM "
            + key.from().sql()
            + " f WHERE NOT "
            + nullRow.is("f")
            + (dimensionExists
                ? " AND NOT EXISTS (SELECT FROM "
                    + dimension.sql()
                    + " t WHERE "
                    + key.joins("f", "t")
                    + ")"
                : "");
    long facts = load.hashed(() -> session.number(lost));
    if (facts > 0) {
      throw new LadleException(
          TEXT.get("references.lost", facts, key, dimension, key.from().sql()));
    }
  }
}
