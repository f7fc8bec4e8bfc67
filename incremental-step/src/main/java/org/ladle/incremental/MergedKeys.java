package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;
import org.ladle.database.ColumnType.Family;
import org.ladle.database.Sql;

/** Fails a load where keys that its source tells apart are one key in the target. */
final class MergedKeys {
  private final Plan plan;
  private final Shape shape;
  private final Stage stage;

  /** The keys whose column may take two spellings for one, although the source does not. */
  private final List<Slot> folded;

  MergedKeys(Load load, Stage stage) {
    this.plan = load.plan;
    this.shape = load.shape;
    this.stage = stage;
    folded =
        Slot.where(
            shape.keys,
            key ->
                key.field.isPresent()
                    && Slot.mayFoldCase(key.column)
                    && !plan.spellings.of(key).filter(Spelling::isBlind).isPresent());
  }

  /** Looks at staged rows that share a key. */
  void refuseAmongStaged() {
    List<String> signs = new ArrayList<>();
    folded.forEach(key -> signs.add("count(DISTINCT " + Ranking.term(key, "s") + ") > 1"));
    boolean converted = shape.businessKeys().stream().anyMatch(MergedKeys::mayMergeByType);
    if (plan.isKeyed
        && !plan.streamed
        && (converted || (stage.keysRewritten && plan.readsEachRowOnce()))) {
      signs.add(
          "count(CASE WHEN "
              + Sql.all(shape.keyFields, key -> key.of("s") + " IS NOT NULL")
              + " THEN 1 END) > 1");
    }
    if (!signs.isEmpty()) {
      refuse(
          "min(" + shape.keyText("s") + ")",
          String.format(
              " FROM %s s GROUP BY %s HAVING %s",
              stage.good(), Slot.list(shape.keys, "s"), String.join(" OR ", signs)));
    }
  }

  /** Looks at the rows of the target that staged rows are matched to. */
  void refuseAgainst(String rows, KeyMatch match) {
    if (!folded.isEmpty()) {
      refuse(
          shape.keyText("s"),
          String.format(
              " FROM %s s JOIN %s t ON %s WHERE %s",
              stage.good(), rows, match.slots("t", "s"), Slot.differ(folded, "s", "t")));
    }
  }

  /** As the texts 1 and 01 do in an integer column. */
  private static boolean mayMergeByType(Slot key) {
    ColumnType to = key.column.type();
    return key.field
        .map(Column::type)
        .filter(from -> !from.name().equals(to.name()) && from.family() != Family.INTEGER)
        .filter(
            from ->
                to.family() != Family.TEXT
                    || to.name().equals("bpchar")
                    || from.family().isCalendar())
        .isPresent();
  }

  private void refuse(String text, String offenders) {
    Optional<String> key = stage.first(text, offenders);
    if (key.isPresent()) {
      throw new LadleException(TEXT.get("keys.merged", key.get(), plan.target.name));
    }
  }
}
