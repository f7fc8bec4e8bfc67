package org.ladle.database.postgres;

import static java.util.stream.Collectors.toList;
import static org.ladle.database.postgres.PostgresSyntax.SQL;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.ladle.database.schema.TableName;
import org.ladle.database.session.Session;
import org.ladle.database.sql.Sql;

/**
 * The tables that a slot decodes. Partitions are named one by one: PostgreSQL refuses UPDATE and
 * DELETE on a published table without a replica identity, and a parent would publish later ones
 * unseen.
 */
final class Publication {
  private static final String ALL_CHANGES = "p.pubinsert AND p.pubupdate AND p.pubdelete";

  private static final String WITH_IDENTITY =
      " LEFT JOIN pg_index i ON indrelid = c.oid AND indisvalid AND indimmediate"
          + " AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END";

  /** From PostgreSQL 18 on, a generated column in the identity makes updates fail too. */
  private static final String PUBLISHABLE =
      "c.relkind = 'r' AND c.relpersistence = 'p' AND (c.relreplident = 'f' OR i.indexrelid IS NOT NULL)"
          + " AND NOT EXISTS (SELECT FROM pg_attribute a WHERE attrelid = c.oid AND attgenerated <> ''"
          + " AND (c.relreplident = 'f' OR attnum = ANY (i.indkey)) AND current_setting('server_version_num')::int >= 180000)";

  /** The labels and attributes of the users' types in a table, however deep they lie in others. */
  private static final String TYPES =
      "(WITH RECURSIVE used (id) AS (SELECT atttypid FROM pg_attribute WHERE attrelid = c.oid AND atttypid >= 16384"
          + " UNION SELECT held FROM used JOIN pg_type t ON t.oid = id, LATERAL (VALUES (typelem), (typbasetype)"
          + " UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid"
          + " UNION ALL SELECT rngsubtype FROM pg_range g WHERE typtype IN ('r', 'm') AND id IN (rngtypid, (to_jsonb(g) ->> 'rngmultitypid')::oid))"
          + " h (held) WHERE held >= 16384)"
          + " SELECT string_agg(coalesce((SELECT string_agg(enumlabel, ' ' ORDER BY e.oid) FROM pg_enum e WHERE enumtypid = id),"
          + " (SELECT string_agg(attnum || ' ' || atttypid, ' ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = typrelid)), ' ' ORDER BY id)"
          + " FROM used JOIN pg_type t ON t.oid = id)";

  /** All that changes rows, or what is logged of them, and is not in the log itself. */
  private static final String STATE =
      "concat_ws(' ', c.oid, c.relfilenode, i.indexrelid, c.relreplident, p.xmin, r.oid,"
          + " (SELECT string_agg(concat_ws(' ', attnum, attname, atttypid, atttypmod), ' ' ORDER BY attnum)"
          + " FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),"
          + " (SELECT string_agg(d.oid::text, ' ' ORDER BY d.oid) FROM pg_attrdef d JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum"
          + " WHERE attgenerated = 'v' AND adrelid IN (c.oid, top)), "
          + TYPES
          + ")";

  private static final String PARTS =
      "WITH RECURSIVE tree (root, top, oid) AS ("
          + "SELECT n, to_regclass(name)::oid, to_regclass(name)::oid FROM unnest(ARRAY[%s]::text[]) WITH ORDINALITY u (name, n)"
          + " UNION SELECT root, top, inhrelid FROM tree JOIN pg_inherits h ON inhparent = oid"
          + " WHERE NOT to_jsonb(h) @> '{\"inhdetachpending\": true}')"
          + " SELECT root, c.oid, c.relnamespace::regnamespace || '.' || quote_ident(c.relname), "
          + PUBLISHABLE
          + ", r.oid IS NOT NULL AND to_jsonb(r) ->> 'prqual' IS NULL AND to_jsonb(r) ->> 'prattrs' IS NULL AND "
          + ALL_CHANGES
          + ", r.xmin::text, "
          + STATE
          + ", c.relkind = 'r' AND c.relam = (SELECT oid FROM pg_am WHERE amname = 'heap')"
          + " FROM tree JOIN pg_class c USING (oid)"
          + WITH_IDENTITY
          + " LEFT JOIN pg_publication p ON pubname = %s"
          + " LEFT JOIN pg_publication_rel r ON prpubid = p.oid AND prrelid = c.oid"
          + " WHERE c.relkind <> 'p' ORDER BY 1, 2";

  /** A table, or one of its partitions or heirs. */
  static final class Part {
    final int oid;
    final String sql;
    final boolean isPublishable;
    final boolean isPublished;

    /** Whether it holds its rows itself, and in PostgreSQL's own way. */
    final boolean isHeap;

    /** The transaction that has published it. */
    final int since;

    final String state;

    private Part(ResultSet row) throws SQLException {
      oid = (int) row.getLong(2);
      sql = row.getString(3);
      isPublishable = row.getBoolean(4);
      isPublished = row.getBoolean(5);
      since = (int) row.getLong(6);
      state = row.getString(7);
      isHeap = row.getBoolean(8);
    }
  }

  private final Session session;
  private final String name;

  Publication(Session session, String name) {
    this.session = session;
    this.name = name;
  }

  /** The parts of each table. */
  List<List<Part>> parts(List<TableName> tables) {
    List<List<Part>> parts = tables.stream().map(table -> new ArrayList<Part>()).collect(toList());
    session.query(
        String.format(
            PARTS, Sql.list(tables, table -> SQL.literal(table.sql())), SQL.literal(name)),
        row -> parts.get(row.getInt(1) - 1).add(new Part(row)));
    return parts;
  }

  /** The parts of those tables that can be published whole. */
  Collection<Part> wanted(List<TableName> tables) {
    Map<String, Part> wanted = new TreeMap<>();
    parts(tables).stream()
        .filter(parts -> parts.stream().allMatch(part -> part.isPublishable))
        .forEach(parts -> parts.forEach(part -> wanted.put(part.sql, part)));
    return wanted.values();
  }

  boolean exists() {
    return session.has(own());
  }

  /** The statements that make it hold these parts and no others. Those that harm go first. */
  List<String> changes(Collection<Part> wanted) {
    List<String> statements = new ArrayList<>();
    if (!exists()) {
      statements.add(
          "CREATE PUBLICATION "
              + name
              + " FOR TABLE "
              + Sql.list(wanted, part -> "ONLY " + part.sql));
      return statements;
    }
    String alter = "ALTER PUBLICATION " + name;
    Set<String> surplus =
        new TreeSet<>(
            session.query(
                "SELECT relnamespace::regnamespace || '.' || quote_ident(relname) FROM pg_publication_rel JOIN pg_class c ON c.oid = prrelid"
                    + " WHERE prpubid = (SELECT oid"
                    + own()
                    + ")",
                row -> row.getString(1)));
    wanted.stream().filter(part -> part.isPublished).forEach(part -> surplus.remove(part.sql));
    List<Part> missing = wanted.stream().filter(part -> !part.isPublished).collect(toList());
    if (!surplus.isEmpty()) {
      statements.add(dropping() + String.join(", ONLY ", surplus));
    }
    if (!session.has(own() + " AND " + ALL_CHANGES)) {
      statements.add(alter + " SET (publish = 'insert, update, delete')");
    }
    if (!missing.isEmpty()) {
      statements.add(alter + " ADD TABLE " + Sql.list(missing, part -> "ONLY " + part.sql));
    }
    return statements;
  }

  /** The query for the ids of the tables whose updates fail because it holds them. */
  String harmed() {
    return "SELECT c.oid FROM pg_publication_rel JOIN pg_class c ON c.oid = prrelid"
        + WITH_IDENTITY
        + (" WHERE prpubid = (SELECT oid" + own() + ") AND NOT (" + PUBLISHABLE + ")");
  }

  /** Takes those out. One may have lost its key after it was chosen. */
  void dropHarmed() {
    session
        .query("SELECT oid::regclass::text FROM (" + harmed() + ") h", row -> row.getString(1))
        .forEach(table -> session.execute(dropping() + table));
  }

  /** The statement that takes a table out, up to the table's name. */
  String dropping() {
    return "ALTER PUBLICATION " + name + " DROP TABLE ONLY ";
  }

  String removal() {
    return "DROP PUBLICATION IF EXISTS " + name;
  }

  private String own() {
    return " FROM pg_publication p WHERE pubname = " + SQL.literal(name);
  }
}
