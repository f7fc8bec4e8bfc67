package org.ladle.core.step;

import java.sql.Connection;
import java.sql.SQLException;

/** One of the host's database connections. */
public interface Connector {
  String name();

  /** A new connection that no other step shares. The failure's message holds no password. */
  Connection open() throws SQLException;
}
