package org.ladle.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.ladle.database.postgres.PostgresSyntax.TEXT;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.ladle.core.LadleException;
import org.ladle.database.dialect.ChangeLog;
import org.ladle.database.dialect.LoggedTable;
import org.ladle.database.postgres.Publication.Part;
import org.ladle.database.schema.TableName;
import org.ladle.database.session.DatabaseException;
import org.ladle.database.session.Failure;
import org.ladle.database.session.Session;

/** Logical decoding, through a publication and a slot of the follower's name. */
final class PostgresLog implements ChangeLog {
  /** How long a run waits for transactions from before a table was published. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final long POLL_MILLIS = 10;

  private final Session session;
  private final Copy copy;
  private final Follower follower;
  private final Publication publication;
  private final PublicationGuard guard;
  private final Slot slot;
  private boolean dry = true;

  PostgresLog(Session session, Copy copy, Follower follower) {
    this.session = session;
    this.copy = copy;
    this.follower = follower;
    publication = new Publication(session, follower.name);
    guard = new PublicationGuard(session, follower.name);
    slot = new Slot(session, follower.name);
  }

  @Override
  public List<String> obstacles() {
    return committed(
        () ->
            session.query(
                "SELECT kind, quote_ident(current_user) FROM (VALUES"
                    + " ('standby', pg_is_in_recovery()), ('wal_level', current_setting('wal_level') <> 'logical'),"
                    + " ('no_slots', current_setting('max_replication_slots') = '0'),"
                    + " ('role', NOT EXISTS (SELECT FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolreplication)"
                    + " OR rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE')))) o (kind, holds) WHERE holds",
                row -> TEXT.get("log." + row.getString(1), session.name(), row.getString(2))));
  }

  @Override
  public List<String> definition(List<TableName> tables) {
    return committed(
        () -> {
          List<String> statements = new ArrayList<>();
          Collection<Part> wanted = publication.wanted(tables);
          if (!wanted.isEmpty()) {
            statements.addAll(publication.changes(wanted));
            if (!slot.position().isPresent()) {
              statements.add(slot.creation());
            }
            if (guard.isMissing()) {
              statements.addAll(guard.creation());
            }
          }
          return statements;
        });
  }

  @Override
  public void prepare(List<TableName> tables, boolean isDry) {
    dry = isDry;
    if (dry) {
      return;
    }
    long start = System.nanoTime();
    Collection<Part> wanted = committed(() -> publication.wanted(tables));
    for (; !wanted.isEmpty(); wanted = committed(() -> publication.wanted(tables))) {
      try {
        capture(wanted);
        return;
      } catch (DatabaseException e) {
        if (!e.is(Failure.LOCK_TIMEOUT)
            || System.nanoTime() - start > TimeUnit.SECONDS.toNanos(follower.lockTimeoutSeconds)) {
          throw e;
        }
        session.rollback();
        wanted.stream().filter(part -> !part.isPublished).forEach(this::awaitLock);
      }
    }
    remove(follower.name, follower.warn);
  }

  /** Whoever holds no other lock can wait without harm, and makes autovacuum give way. */
  private void awaitLock(Part part) {
    committed(
        () ->
            session.attempt(
                () -> session.execute("LOCK ONLY " + part.sql + " IN SHARE UPDATE EXCLUSIVE MODE"),
                Failure.NO_RIGHT,
                Failure.MISSING_OBJECT));
  }

  private void capture(Collection<Part> wanted) {
    // A command calls only the triggers that were there as it began.
    runLocked(guard::createIfAllowed);
    boolean published = locked(() -> publish(wanted));
    if (locked(this::createSlot) || published) {
      // What an open transaction has written so far is not decoded, so the snapshot should see it.
      long fence = committed(() -> session.number("SELECT txid_current()"));
      await("txid_snapshot_xmin(txid_current_snapshot()) > " + fence, PATIENCE);
    }
    if (published) {
      // For the migrations that began before the trigger, and have waited for the publishing.
      runLocked(publication::dropHarmed);
    }
  }

  /** Tells whether it has changed anything. */
  private boolean publish(Collection<Part> wanted) {
    boolean isNew = !publication.exists();
    if (isNew) {
      // A slot cannot decode what is older than its publication.
      slot.drop();
    }
    List<String> changes = publication.changes(wanted);
    // It gives up before the server would take a migration for the victim of a deadlock.
    PostgresProtocol.set(session, "lock_timeout", "100ms");
    Optional<String> refusal = asOwner(changes);
    if (refusal.isPresent() && isNew) {
      throw new LadleException(refusal.get());
    }
    refusal.ifPresent(follower.warn);
    boolean hasChanged = !changes.isEmpty() && !refusal.isPresent();
    if (hasChanged) {
      publication.dropHarmed();
    }
    return hasChanged;
  }

  /** Runs statements, or tells what to ask of somebody who may. */
  private Optional<String> asOwner(List<String> statements) {
    return statements.isEmpty()
        ? Optional.empty()
        : session
            .attempt(
                () -> statements.forEach(session::execute), Failure.NO_RIGHT, Failure.INVALID_STATE)
            .map(
                refused ->
                    TEXT.get(
                        "log.owner",
                        session.name(),
                        String.join("; ", statements),
                        refused.getMessage()));
  }

  private boolean createSlot() {
    if (slot.position().isPresent()) {
      return false;
    }
    slot.drop();
    follower.log.accept(TEXT.get("log.creating", follower.name));
    session.execute(slot.creation());
    return true;
  }

  @Override
  public void read(Session snapshot, List<LoggedTable> tables) {
    Visibility seen = Visibility.of(snapshot);
    List<List<Part>> parts =
        new Publication(snapshot, follower.name)
            .parts(tables.stream().map(table -> table.name).collect(toList()));
    Map<LoggedTable, String> states = new HashMap<>();
    Map<Integer, List<LoggedTable>> byPart = new HashMap<>();
    for (int i = 0; i < tables.size(); i++) {
      LoggedTable table = tables.get(i);
      List<Part> own = parts.get(i);
      Optional<String> obstacle =
          own.stream()
              .filter(part -> !part.isPublishable)
              .findFirst()
              .map(part -> TEXT.get("gap.identity", part.sql));
      if (obstacle.isPresent()) {
        if (!own.stream().allMatch(part -> part.isHeap)
            || !new RowCensus(snapshot, seen, state(own)).tell(table)) {
          table.lose(obstacle.get());
        }
      } else if (own.stream()
          .anyMatch(part -> !part.isPublished || seen.hasOlderThan(part.since))) {
        table.lose(TEXT.get("gap.unpublished"));
      } else {
        states.put(table, state(own));
        own.forEach(part -> byPart.computeIfAbsent(part.oid, any -> new ArrayList<>()).add(table));
      }
    }
    awaitFlush(seen.end);
    if (states.isEmpty()) {
      return;
    }
    PgOutput output = new PgOutput(byPart, seen);
    Optional<String> failure =
        locked(
            () -> {
              OptionalLong start = slot.position();
              if (!start.isPresent() || !Visibility.of(session).started.equals(seen.started)) {
                return Optional.of(TEXT.get("gap.slot"));
              }
              states.forEach((table, state) -> check(table, state, start.getAsLong(), seen));
              return decode(seen.end, output);
            });
    states.forEach(
        (table, state) -> {
          if (failure.isPresent()) {
            table.lose(failure.get());
          } else {
            table.reach(
                new SlotPosition(follower.name, output.next(), seen.started, state).stored());
          }
        });
  }

  /** A digest of a table's definition. */
  private static String state(List<Part> parts) {
    String state = parts.stream().map(part -> part.state).collect(joining("\n"));
    return UUID.nameUUIDFromBytes(state.getBytes(UTF_8)).toString();
  }

  /**
   * A slot that is behind has only missed a confirmation, unless the server has been started since:
   * it may then be a copy or a standby, whose log has gone another way.
   */
  private void check(LoggedTable table, String state, long start, Visibility seen) {
    if (!table.from.isPresent()) {
      return;
    }
    Optional<SlotPosition> from =
        SlotPosition.of(table.from).filter(stored -> stored.slot.equals(follower.name));
    if (!from.isPresent() || from.get().lsn < start) {
      table.lose(TEXT.get("gap.slot"));
    } else if (from.get().lsn > start && !from.get().started.equals(seen.started)) {
      table.lose(TEXT.get("gap.restarted"));
    } else if (!from.get().state.equals(state)) {
      table.altered();
    }
  }

  /** Gives the reason, if the slot cannot be read. It would fail again, so it goes. */
  private Optional<String> decode(long end, PgOutput output) {
    Optional<DatabaseException> failure =
        session.attempt(
            () -> copy.readBytes(slot.peek(end), output),
            Failure.MISSING_OBJECT,
            Failure.BAD_VALUE,
            Failure.TOO_LARGE,
            Failure.OTHER);
    if (failure.isPresent() && !dry) {
      slot.drop();
    }
    return failure.map(e -> TEXT.get("gap.unreadable", e.getMessage()));
  }

  /**
   * An asynchronous commit is visible before it is on disk. Until then it is not decoded, and a
   * crash may give its rows' places to others. An empty commit makes the server write what it has.
   */
  private void awaitFlush(long end) {
    String flushed = "pg_current_wal_flush_lsn() >= '" + Slot.lsn(end) + "'";
    if (!await(flushed, Duration.ZERO)) {
      committed(() -> session.number("SELECT txid_current()"));
      if (!await(flushed, Duration.ofSeconds(follower.lockTimeoutSeconds))) {
        throw new LadleException(TEXT.get("log.unflushed", session.name()));
      }
    }
  }

  private boolean await(String condition, Duration most) {
    long start = System.nanoTime();
    return committed(
        () -> {
          while (!session.holds(condition)) {
            if (System.nanoTime() - start > most.toNanos()) {
              return false;
            }
            session.link().stop().pause(POLL_MILLIS);
          }
          return true;
        });
  }

  @Override
  public void confirm(List<LoggedTable> tables) {
    Set<String> former = new TreeSet<>();
    tables.forEach(table -> SlotPosition.of(table.from).ifPresent(from -> former.add(from.slot)));
    former.remove(follower.name);
    former.forEach(this::supersede);
    tables.stream()
        .map(table -> SlotPosition.of(table.next()))
        .filter(Optional::isPresent)
        .findAny()
        .ifPresent(next -> locked(() -> slot.advance(next.get().lsn)));
  }

  @Override
  public void report() {
    if (committed(slot::position).isPresent()) {
      follower.log.accept(TEXT.get("log.held", follower.name, committed(slot::heldBytes)));
      committed(slot::warnings).forEach(follower.warn);
      if (committed(guard::isMissing)) {
        follower.warn.accept(TEXT.get("log.unguarded", follower.name));
      }
    }
  }

  /** A step that has been renamed leaves its slot behind. Another target's may still be in use. */
  @Override
  public void supersede(String name) {
    if (follower.sharesTargetWith(name)) {
      remove(name, follower.warn);
    } else if (committed(() -> new Slot(session, name).position().isPresent())) {
      follower.warn.accept(TEXT.get("log.former", name));
    }
  }

  /**
   * Where nothing has its name, its settings may have changed, and the slot be one of the others.
   */
  @Override
  public boolean remove() {
    boolean existed =
        remove(
            follower.name,
            refusal -> {
              throw new LadleException(refusal);
            });
    if (!existed) {
      committed(slot::others).stream()
          .filter(follower::sharesTargetWith)
          .forEach(other -> follower.warn.accept(TEXT.get("log.other", other)));
    }
    return existed;
  }

  /** The slot is gone at once, whatever becomes of the publication. */
  private boolean remove(String name, Consumer<String> refused) {
    return committed(
        () -> {
          Slot old = new Slot(session, name);
          Publication its = new Publication(session, name);
          PublicationGuard itsGuard = new PublicationGuard(session, name);
          old.lock();
          boolean existed = old.drop() || its.exists() || !itsGuard.isMissing();
          asOwner(Arrays.asList(its.removal(), itsGuard.removal())).ifPresent(refused);
          return existed;
        });
  }

  private void runLocked(Runnable work) {
    locked(
        () -> {
          work.run();
          return true;
        });
  }

  private <T> T locked(Supplier<T> work) {
    return committed(
        () -> {
          slot.lock();
          return work.get();
        });
  }

  /** No commit here waits for a standby. */
  private <T> T committed(Supplier<T> work) {
    session.begin(Session.Mode.WRITE, follower.lockTimeoutSeconds);
    PostgresProtocol.set(session, "synchronous_commit", "local");
    T result = work.get();
    session.commit();
    return result;
  }
}
