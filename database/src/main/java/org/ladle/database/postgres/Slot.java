package org.ladle.database.postgres;

import static org.ladle.database.postgres.PostgresSyntax.SQL;
import static org.ladle.database.postgres.PostgresSyntax.TEXT;

import java.util.List;
import java.util.OptionalLong;
import org.ladle.database.session.Session;

/** A logical replication slot, used through SQL, which needs no connection of another kind. */
final class Slot {
  /** From this size on, the WAL that another of Ladle's slots holds is worth a warning. */
  private static final long MUCH_WAL = 1L << 30;

  private static final long LONG_WAY = 1 << 24;

  private static final String HELD = "pg_current_wal_insert_lsn() - restart_lsn";

  private final Session session;
  private final String name;
  private final String own;

  Slot(Session session, String name) {
    this.session = session;
    this.name = SQL.literal(name);
    own = " FROM pg_replication_slots s WHERE slot_name = " + this.name;
  }

  static String lsn(long position) {
    return String.format("%X/%X", position >>> 32, position & 0xFFFFFFFFL);
  }

  /** A slot serves one session at a time, and fails the others. That of a killed run may linger. */
  void lock() {
    session.execute("SELECT pg_advisory_xact_lock(hashtextextended(" + name + ", 0))");
  }

  /** Where it begins to decode, unless it is missing or the server has given up its WAL. */
  OptionalLong position() {
    long position =
        session.number(
            "SELECT confirmed_flush_lsn - '0/0'"
                + own
                + " AND restart_lsn IS NOT NULL AND NOT to_jsonb(s) @> ANY (ARRAY['{\"wal_status\": \"lost\"}', '{\"conflicting\": true}']::jsonb[])"
                + " AND to_jsonb(s) ->> 'invalidation_reason' IS NULL");
    return position == 0 ? OptionalLong.empty() : OptionalLong.of(position);
  }

  String creation() {
    return "SELECT pg_create_logical_replication_slot(" + name + ", 'pgoutput')";
  }

  /** Tells whether there was one. */
  boolean drop() {
    return session.text("SELECT slot_name, pg_drop_replication_slot(slot_name)" + own).isPresent();
  }

  /** The query for the messages up to a position. It leaves the slot where it is. */
  String peek(long end) {
    return String.format(
        "SELECT data FROM pg_logical_slot_peek_binary_changes(%1$s, '%2$s', NULL, 'proto_version', '1', 'publication_names', %1$s)",
        name, lsn(end));
  }

  /**
   * Tells whether it has moved. A slot gives up only WAL that was confirmed before it went through
   * it. So after a long way it goes again, or the next run would have to decode all that anew.
   */
  boolean advance(long position) {
    String advance =
        String.format(
            "SELECT '%1$s' - confirmed_flush_lsn, pg_replication_slot_advance(slot_name, '%1$s')%2$s",
            lsn(position), own);
    long way = session.number(advance + " AND confirmed_flush_lsn < '" + lsn(position) + "'");
    if (way > LONG_WAY) {
      session.number(advance);
    }
    return way > 0;
  }

  List<String> others() {
    return session.query(
        "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND slot_name <> "
            + name,
        row -> row.getString(1));
  }

  long heldBytes() {
    return session.number("SELECT " + HELD + own);
  }

  /** Of Ladle's other slots that may have been forgotten, and of a server that gives up none. */
  List<String> warnings() {
    List<String> warnings =
        session.query(
            "SELECT slot_name, "
                + HELD
                + " FROM pg_replication_slots WHERE database = current_database()"
                + " AND starts_with(slot_name, 'ladle_') AND slot_name <> "
                + name
                + " AND "
                + HELD
                + " > "
                + MUCH_WAL,
            row -> TEXT.get("log.laggard", row.getString(1), row.getLong(2)));
    session
        .text(
            "SELECT slot_name"
                + own
                + " AND coalesce(current_setting('max_slot_wal_keep_size', true), '-1') = '-1'")
        .ifPresent(found -> warnings.add(TEXT.get("log.uncapped", found)));
    return warnings;
  }
}
