package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.Test;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.testing.MemoryHost;

/**
 * Random changes, late commits, failures and reruns on a dimension and its facts, under random
 * combinations of settings, against a {@link Model}. More seeds: -Dladle.seeds=300.
 */
public class ModelTest extends LoaderTestBase {
  private static final int KEYS_IN_PLAY = 8;
  private static final int ROUNDS = 7;

  @Test
  public void targetAlwaysEqualsTheModel() throws SQLException {
    Set<String> strategies = new HashSet<>();
    for (int seed = 1; seed <= Integer.getInteger("ladle.seeds", 24); seed++) {
      emptyDatabases();
      Trial trial = new Trial(new Random(seed * 7919L));
      try (Connection late = SRC.open()) {
        late.setAutoCommit(false);
        trial.run(late);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "Seed " + seed + " with " + trial.settings + ": " + e.getMessage(), e);
      }
      strategies.addAll(DWH.rows("SELECT strategy FROM ladle_runs"));
    }
    assertThat(strategies).contains("merge", "rebuild", "chunks");
  }

  private static final class Trial {
    private final Random random;
    private final Model model = new Model();
    private final List<String> settings =
        new ArrayList<>(List.of("create_table=Y", keys("id"), "look_back=300"));
    private final List<String> factSettings =
        new ArrayList<>(List.of("source_table=sale", "table=sale"));
    private final Map<String, String> surrogates = new HashMap<>();
    private final boolean unique;
    private final boolean streamed;
    private final boolean history;
    private final boolean surrogate;
    private final boolean soft;
    private final String deletes;
    private final String onReferenced;
    private long clock;

    Trial(Random random) {
      this.random = random;
      unique = random.nextBoolean();
      streamed = random.nextInt(4) == 0;
      history = random.nextInt(3) == 0;
      surrogate = history || random.nextBoolean();
      deletes = pick("none", "missing", "missing", "marked", "marked");
      soft = !deletes.equals("none") && random.nextInt(3) == 0;
      onReferenced = pick("null_row", "null_row", "delete_facts");
      add(
          !deletes.equals("none"),
          DELETING,
          "deletes=" + deletes,
          "allow_empty_source=Y",
          "on_referenced_delete=" + onReferenced);
      add(deletes.equals("marked"), "delete_marker_field=gone");
      add(!deletes.equals("marked"), rows("fields", "field", "name=gone;on_change=omit"));
      add(soft, "deleted_column=deleted");
      add(history, "history=type2", "version_column=version", "current_column=latest");
      add(surrogate, "surrogate_column=sk");
      boolean identified = surrogate && random.nextBoolean();
      if (identified) {
        Stream.of(settings, factSettings)
            .forEach(both -> both.addAll(List.of("source_id_column=origin", "source_id=crm")));
      }
      add(random.nextInt(4) == 0, "detect=compare");
      add(random.nextBoolean(), "rebuild_percent=10");
      add(random.nextInt(3) == 0, "chunk_rows=2");
      add(streamed, "stream_is_complete=Y");
      String lookup =
          (identified ? "field=who,origin;match_column=id,origin" : "field=who;match_column=id")
              + ";table=t;column=ref;key_column="
              + key()
              + ";on_missing="
              + pick("null_row", "insert");
      factSettings.add(
          rows(
              "lookups",
              "lookup",
              lookup + (history && random.nextBoolean() ? ";as_of_field=ts" : "")));
    }

    void run(Connection late) throws SQLException {
      source(
          "CREATE TABLE t (id bigint"
              + (unique ? " PRIMARY KEY" : "")
              + ", v text, ts timestamp, gone boolean); CREATE TABLE sale (no serial PRIMARY KEY, who bigint, ts timestamp)");
      DWH.execute(
          "CREATE TABLE sale (no int PRIMARY KEY, who bigint, ref bigint NOT NULL, origin text, ts timestamp)");
      settings.add(rows("facts", "fact", "table=sale;column=ref"));
      for (int round = 0; round < ROUNDS; round++) {
        // The late transaction is stamped first, and commits after the load.
        int held = random.nextInt(KEYS_IN_PLAY);
        late.createStatement().execute(change(held));
        for (int i = round == 0 ? 8 : random.nextInt(9); i > 0; i--) {
          SRC.execute(change((held + 1 + random.nextInt(KEYS_IN_PLAY - 1)) % KEYS_IN_PLAY));
        }
        if (round > 0 && random.nextInt(4) == 0) {
          failingLoad();
        } else {
          successfulLoad();
        }
        late.commit();
        if (round == 0 && random.nextBoolean()) {
          DWH.execute("ALTER TABLE sale ADD FOREIGN KEY (ref) REFERENCES t (" + key() + ")");
        }
      }
    }

    private String change(int id) {
      String time = "timestamp '2024-05-01' + " + (clock += 10) + " * interval '1 second'";
      boolean delete = random.nextInt(4) == 0;
      String clear = "DELETE FROM t WHERE id = " + id + ";";
      if (delete && !deletes.equals("marked")) {
        return clear;
      }
      return (unique ? clear : "")
          + "INSERT INTO t VALUES ("
          + id
          + ", '"
          + pick("a", "b", "c")
          + "', "
          + time
          + ", "
          + delete
          + ")";
    }

    /** Fails at the last statement before the commit. */
    private void failingLoad() {
      String everything = "SELECT t::text FROM t UNION ALL SELECT sale::text FROM sale ORDER BY 1";
      List<String> before = DWH.rows(everything);
      DWH.execute(
          "ALTER TABLE ladle_runs ADD CONSTRAINT fault CHECK (status <> 'loaded') NOT VALID");
      assertThatThrownBy(this::loadDimension).hasMessageContaining("fault");
      DWH.execute("ALTER TABLE ladle_runs DROP CONSTRAINT fault");
      assertThat(DWH.rows(everything)).isEqualTo(before);
    }

    private void successfulLoad() {
      loadDimension();
      model.load(sourceRows(), deletes.equals("missing"));
      checkDimension();
      checkFacts();
      if (random.nextBoolean()) {
        assertThat(loadDimension().get("changed")).as("a rerun's changes").isZero();
      }
      SRC.execute(
          "INSERT INTO sale (who, ts) SELECT "
              + random.nextInt(KEYS_IN_PLAY)
              + ", timestamp '2024-05-01' + "
              + clock
              + " * interval '1 second'");
      load(factSettings.toArray(String[]::new));
      checkFacts();
      if (!onReferenced.equals("delete_facts")) {
        assertMirrored("SELECT no, who FROM sale ORDER BY 1");
      }
    }

    private Summary loadDimension() {
      String[] all = settings.toArray(String[]::new);
      if (!streamed) {
        return load(all);
      }
      List<Model.Row> rows = new ArrayList<>(sourceRows());
      Collections.shuffle(rows, random);
      RowLayout layout = T_LAYOUT.plus(Field.of("gone", FieldType.BOOLEAN));
      return summary(
          streamLoader(all)
              .feed(
                  layout,
                  rows.stream()
                      .map(r -> MemoryHost.row(r.id(), r.value(), r.time(), r.marker()))
                      .iterator())
              .run());
    }

    private static List<Model.Row> sourceRows() {
      return SRC.rows("SELECT * FROM t ORDER BY ts").stream()
          .map(row -> row.split("\\|"))
          .map(
              c ->
                  new Model.Row(
                      Long.parseLong(c[0]), c[1], Timestamp.valueOf(c[2]), c[3].equals("t")))
          .toList();
    }

    private void checkDimension() {
      // The null row and placeholders have no timestamp.
      String real = " FROM t WHERE ts IS NOT NULL";
      String living = history ? " AND latest" : soft ? " AND NOT deleted" : "";
      assertThat(DWH.rows("SELECT id, v" + real + living + " ORDER BY 1"))
          .isEqualTo(model.alive.stream().map(id -> id + "|" + model.current(id)).toList());
      if (history) {
        assertThat(
                DWH.rows(
                    "SELECT id, string_agg(v, '' ORDER BY valid_from)"
                        + real
                        + " AND v IS NOT NULL GROUP BY 1 ORDER BY 1"))
            .isEqualTo(
                model.versions.entrySet().stream()
                    .map(e -> e.getKey() + "|" + String.join("", e.getValue()))
                    .toList());
        assertThat(
                DWH.rows(
                    "SELECT * FROM (SELECT *, lag(valid_to) OVER w AS before, row_number() OVER w AS place"
                        + real
                        + " WINDOW w AS (PARTITION BY id ORDER BY valid_from)) v WHERE valid_from >= valid_to OR valid_from < before"
                        + " OR (v IS NOT NULL AND version NOT IN (place, place - 1)) OR (place = 1 AND valid_from > '1900-01-01') OR latest <> (valid_to > '2199-01-01')"))
            .as("empty, overlapping or misnumbered versions")
            .isEmpty();
      } else if (surrogate) {
        Map<String, String> now = new HashMap<>();
        DWH.rows("SELECT id, sk" + real).forEach(row -> now.put(row.split("\\|")[0], row));
        surrogates.keySet().retainAll(now.keySet());
        assertThat(now.values()).containsAll(surrogates.values());
        surrogates.putAll(now);
      }
    }

    private void checkFacts() {
      assertThat(
              DWH.rows(
                  "SELECT * FROM sale s WHERE NOT EXISTS (SELECT FROM t WHERE t."
                      + key()
                      + " = s.ref AND (t.id = s.who OR s.ref = -1))"))
          .as("facts that are orphaned or point at another's row")
          .isEmpty();
    }

    private String key() {
      return surrogate ? "sk" : "id";
    }

    private void add(boolean condition, String... more) {
      if (condition) {
        settings.addAll(List.of(more));
      }
    }

    private String pick(String... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }
}
