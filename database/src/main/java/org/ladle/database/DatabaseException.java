package org.ladle.database;

import java.sql.SQLException;
import org.ladle.core.LadleException;

/** What a database refused, with its SQLSTATE. */
public final class DatabaseException extends LadleException {
  private static final long serialVersionUID = 1L;

  private final String state;

  DatabaseException(String message, String state, SQLException cause) {
    super(message, cause);
    this.state = state;
  }

  /** Whether the SQLSTATE starts with one of these classes or codes. */
  public boolean is(String... prefixes) {
    for (String prefix : prefixes) {
      if (state.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether the same work may well succeed next time: a deadlock, a conflict, a lost connection.
   */
  public boolean isPassing() {
    return is("40001", "40P01") || isDisconnect();
  }

  /** Whether the connection is gone. */
  public boolean isDisconnect() {
    return is("08", "57P");
  }
}
