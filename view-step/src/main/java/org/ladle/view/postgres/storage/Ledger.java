package org.ladle.view.postgres.storage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.ladle.core.LadleException;
import org.ladle.core.Messages;
import org.ladle.database.dialect.Database;
import org.ladle.database.schema.TableName;
import org.ladle.view.definition.ViewDefinition;
import org.ladle.view.postgres.Columns;
import org.ladle.view.postgres.Position;
import org.ladle.view.postgres.Snapshot;
import org.ladle.view.sql.Postgres;

/** One group's rows in the three tables that Ladle keeps in the warehouse's schema. */
public final class Ledger {
  static final Messages TEXT = Messages.of(Ledger.class);

  private static final String VIEWS = "ladle_views";
  private static final String SOURCES = "ladle_view_sources";
  static final String POSITIONS = "ladle_view_positions";
  static final List<String> TABLES =
      Collections.unmodifiableList(Arrays.asList(VIEWS, SOURCES, POSITIONS));

  private static final int FORMAT_VERSION = 1;

  /** What is known of one source's capture. */
  public static final class SourceEntry {
    public final String captureSchema;
    public final String signature;
    public final String structure;
    public final String contents;

    public SourceEntry(String captureSchema, String signature, String structure, String contents) {
      this.captureSchema = captureSchema;
      this.signature = signature;
      this.structure = structure;
      this.contents = contents;
    }
  }

  /** The group's rows, as read at one time and changed since. */
  public static final class Entries {
    /** By view. */
    public final Map<String, String> definitions = new TreeMap<>();

    public final Map<String, SourceEntry> sources = new TreeMap<>();
    private final Map<String, Integer> loads = new HashMap<>();
    private final Map<String, Map<String, Position>> positions = new HashMap<>();

    public SourceEntry source(String name) {
      return Objects.requireNonNull(sources.get(name));
    }

    public int load(String view) {
      return loads.getOrDefault(view, 0);
    }

    /** By source. */
    public Map<String, Position> positions(String view) {
      return positions.computeIfAbsent(view, any -> new HashMap<>());
    }

    public Position position(String view, String source) {
      return Objects.requireNonNull(positions(view).get(source));
    }

    /** Whether both have the same loads of the same views, at the same positions. */
    public boolean isAtSameState(Entries other) {
      return loads.equals(other.loads) && positions.equals(other.positions);
    }
  }

  private final Database session;
  private final TableName views;
  private final String sources;
  private final String positions;
  private final String group;

  public Ledger(Database session, String schema, String group) {
    this.session = session;
    this.views = new TableName(schema, VIEWS);
    this.sources = new TableName(schema, SOURCES).sql();
    this.positions = new TableName(schema, POSITIONS).sql();
    this.group = Postgres.literal(group);
  }

  public boolean exists() {
    return session.catalog().exists(views);
  }

  /** A ledger that the role may not read holds none of its groups. */
  public boolean holdsGroup() {
    return exists()
        && session.holds("has_table_privilege(" + Postgres.regclass(views) + ", 'SELECT')")
        && session.holds(
            "EXISTS (SELECT FROM " + views.sql() + " WHERE group_name = " + group + ")");
  }

  public List<String> create() {
    return Arrays.asList(
        "CREATE TABLE "
            + views.sql()
            + " (view_name text PRIMARY KEY, group_name text NOT NULL,"
            + " format_version integer NOT NULL, definition text NOT NULL,"
            + " load_number integer NOT NULL)",
        "CREATE TABLE "
            + sources
            + " (group_name text, source_name text, capture_schema text NOT NULL,"
            + " signature text NOT NULL, structure text NOT NULL, contents text NOT NULL,"
            + " PRIMARY KEY (group_name, source_name))",
        "CREATE TABLE "
            + positions
            + " (view_name text REFERENCES "
            + views.sql()
            + " ON DELETE CASCADE, source_name text, applied pg_snapshot NOT NULL,"
            + " next pg_snapshot NOT NULL, done integer NOT NULL, counter bigint NOT NULL,"
            + " moved_at timestamptz NOT NULL, PRIMARY KEY (view_name, source_name))");
  }

  public Entries read() {
    Entries entries = new Entries();
    // Each round asks, and the join in exists() would be planned each time.
    if (!session.text("SELECT to_regclass(" + Postgres.literal(views.sql()) + ")").isPresent()) {
      return entries;
    }
    long format =
        session.number(session.recurring("SELECT max(format_version) FROM " + views.sql()));
    if (format > FORMAT_VERSION) {
      throw new LadleException(TEXT.get("warehouse.format", views, format, FORMAT_VERSION));
    }
    session.query(
        session.recurring(
            String.format(
                "SELECT view_name, definition, load_number, source_name, applied::text, next::text,"
                    + " done, counter FROM %s JOIN %s USING (view_name) WHERE group_name = %s",
                views.sql(), positions, group)),
        row -> {
          String view = row.getString(1);
          entries.definitions.put(view, row.getString(2));
          entries.loads.put(view, row.getInt(3));
          Snapshot applied = new Snapshot(row.getString(5));
          Snapshot next = new Snapshot(row.getString(6));
          Position position = new Position(applied, next, row.getInt(7), row.getLong(8));
          entries.positions(view).put(row.getString(4), position);
          return view;
        });
    session.query(
        session.recurring(
            "SELECT source_name, capture_schema, signature, structure, contents FROM "
                + (sources + " WHERE group_name = " + group)),
        row -> {
          SourceEntry entry =
              new SourceEntry(
                  row.getString(2), row.getString(3), row.getString(4), row.getString(5));
          entries.sources.put(row.getString(1), entry);
          return entry;
        });
    return entries;
  }

  /** The other group that has a view of this name. */
  public Optional<String> otherOwner(String view) {
    return !exists()
        ? Optional.empty()
        : session.text(
            String.format(
                "SELECT group_name FROM %s WHERE view_name = %s AND group_name <> %s",
                views.sql(), Postgres.literal(view), group));
  }

  /** Forgets the group. */
  public void clear() {
    session.execute("DELETE FROM " + views.sql() + " WHERE group_name = " + group);
    session.execute("DELETE FROM " + sources + " WHERE group_name = " + group);
  }

  public void dropIfEmpty() {
    if (!session.holds("EXISTS (SELECT FROM " + views.sql() + ")")) {
      session.execute("DROP TABLE " + positions + ", " + sources + ", " + views.sql());
    }
  }

  public void addView(Entries entries, String view, String definition, int load) {
    session.execute(
        String.format(
            "INSERT INTO %s VALUES (%s, %s, %s, %s, %s)",
            views.sql(),
            Postgres.literal(view),
            group,
            FORMAT_VERSION,
            Postgres.literal(definition),
            load));
    entries.definitions.put(view, definition);
    entries.loads.put(view, load);
  }

  public void addSource(Entries entries, String source, SourceEntry entry) {
    List<String> values =
        Arrays.asList(
            source, entry.captureSchema, entry.signature, entry.structure, entry.contents);
    session.execute(
        "INSERT INTO "
            + sources
            + " VALUES ("
            + group
            + Columns.each(values, Postgres::literal)
            + ")");
    entries.sources.put(source, entry);
  }

  /** Gives views new positions, by source. */
  public void advance(Entries entries, List<ViewDefinition> moving, Map<String, Position> to) {
    List<String> rows = new ArrayList<>();
    for (ViewDefinition definition : moving) {
      String view = definition.name();
      to.forEach(
          (source, at) -> {
            if (!at.equals(entries.positions(view).put(source, at))) {
              rows.add(
                  String.format(
                      "(%s, %s, '%s', '%s', %s, %s, clock_timestamp())",
                      Postgres.literal(view),
                      Postgres.literal(source),
                      at.applied,
                      at.next,
                      at.done,
                      at.counter));
            }
          });
    }
    if (!rows.isEmpty()) {
      session.execute(
          String.format(
              "INSERT INTO %s VALUES %s ON CONFLICT (view_name, source_name) DO UPDATE"
                  + " SET applied = excluded.applied, next = excluded.next, done = excluded.done,"
                  + " counter = excluded.counter, moved_at = excluded.moved_at",
              positions, String.join(", ", rows)));
    }
  }
}
