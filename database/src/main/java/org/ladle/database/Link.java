package org.ladle.database;

import static org.ladle.database.Session.TEXT;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.StopSignal;
import org.ladle.core.step.Connector;

/**
 * A session's line to its server. Every wait on it ends: with an answer, a stop or a long {@link
 * Silence}.
 */
final class Link {
  final Connector connector;
  final Connection connection;
  final Dialect dialect;
  final Loan loan;

  private final StopSignal stop;
  private final Silence silence;
  private final Watchdog watchdog = new Watchdog();
  private volatile @Nullable Statement running;
  private volatile Backend backend = Backend.UNKNOWN;
  private volatile boolean amidRows;
  private volatile boolean gaveUp;
  private boolean closed;
  private boolean refusesRowSecurity;

  private Link(Connector connector, StopSignal stop) throws SQLException {
    this.connector = connector;
    this.stop = stop;
    connection = Connecting.open(connector, stop);
    loan = new Loan(connection);
    silence = new Silence(connector);
    try {
      dialect = Dialect.of(connection);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  static Link open(Connector connector, StopSignal stop) {
    try {
      Link link = new Link(connector, stop);
      link.watchdog.watch(link, stop);
      return link;
    } catch (SQLException e) {
      throw new DatabaseException(
          TEXT.get("connect.failed", connector.name(), LadleException.describe(e)),
          String.valueOf(e.getSQLState()),
          e);
    }
  }

  Statement statement() throws SQLException {
    Statement statement = connection.createStatement();
    running = statement;
    if (!(dialect instanceof SqliteDialect)) {
      statement.setEscapeProcessing(false);
    }
    return statement;
  }

  <T> T call(Session.Call<T> call) {
    stop.throwIfStopped();
    boolean nested = silence.isWaiting();
    silence.waiting(true);
    try {
      return call.call();
    } catch (SQLException e) {
      if (dialect.isPostgres()) {
        // A COPY ends with its error. Other drivers also fail at a value, with more rows to come.
        amidRows = false;
      }
      stop.throwIfStopped();
      throw failure(e, true);
    } finally {
      silence.waiting(nested);
    }
  }

  /** The time that a consumer of rows takes is no wait for the server. */
  Consumer<byte[]> aside(Consumer<byte[]> consumer) {
    return piece -> {
      silence.waiting(false);
      consumer.accept(piece);
      silence.waiting(true);
    };
  }

  /** Whether rows are streaming, so that the connection can do nothing else. */
  void amidRows(boolean now) {
    amidRows = now;
  }

  /** Tells how another connection finds the present transaction. */
  void runsOn(Backend found) {
    backend = found;
  }

  /** Whether it is by Ladle's wish that a policy fails a statement. */
  void refusesRowSecurity(boolean now) {
    refusesRowSecurity = now;
  }

  void commit() {
    watchdog.committing(true);
    try {
      stop.throwIfStopped();
      silence.waiting(true);
      connection.commit();
      backend = Backend.UNKNOWN;
    } catch (SQLException e) {
      // A commit whose connection has just broken may be on its way, and is left to finish.
      throw failure(e, gaveUp);
    } finally {
      silence.waiting(false);
      watchdog.committing(false);
    }
  }

  void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      // Drivers would first read the rest of an abandoned result.
      if (!watchdog.closing() || amidRows || silence.isWaiting()) {
        abort();
      }
      silence.waiting(true);
      loan.giveBack();
    } finally {
      watchdog.release();
    }
  }

  void cancel() {
    try {
      dialect.cancel(connection, running);
    } catch (SQLException alreadyEnded) {
      // The watchdog ends the connection itself if this has not helped.
    }
  }

  void giveUpIfSilent() {
    if (!gaveUp && silence.hasLastedTooLong(backend)) {
      gaveUp = true;
      abort();
    }
  }

  void abort() {
    try {
      if (silence.isWaiting()) {
        dialect.unblock(connection);
      }
    } catch (SQLException alreadyClosed) {
      // Then nothing waits any more.
    }
    loan.abort();
  }

  private DatabaseException failure(SQLException e, boolean endIfLost) {
    String state = gaveUp ? "08006" : dialect.state(e);
    DatabaseException failure = new DatabaseException(explain(e, state), state, e);
    if (endIfLost && failure.isDisconnect()) {
      LostBackends.add(connector, backend);
    }
    return failure;
  }

  private String explain(SQLException e, String state) {
    String name = connector.name();
    if (gaveUp) {
      return TEXT.get("statement.silent", name, silence.seconds);
    }
    if (refusesRowSecurity && PostgresDialect.isRowSecurity(e)) {
      return TEXT.get("statement.row_security", name, LadleException.describe(e));
    }
    String key = state.equals("55P03") ? "statement.lock_timeout" : "statement.failed";
    return TEXT.get(key, name, LadleException.describe(e));
  }
}
