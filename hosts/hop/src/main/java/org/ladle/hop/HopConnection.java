package org.ladle.hop;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.hop.core.database.Database;
import org.apache.hop.core.exception.HopDatabaseException;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;

/**
 * A JDBC connection that is closed through Hop, which then ends its SSH tunnel too. Hop's {@code
 * disconnect} will not do: it commits, and does nothing for a connection that has broken.
 */
final class HopConnection implements InvocationHandler {
  private final Database database;
  private final Connection connection;

  private HopConnection(Database database) {
    this.database = database;
    this.connection = database.getConnection();
  }

  static Connection open(Database database) throws HopDatabaseException {
    try {
      database.connect();
    } catch (HopDatabaseException | RuntimeException e) {
      // The tunnel is open before the login, and the connection before its first SQL.
      try {
        database.closeConnectionOnly();
      } catch (HopDatabaseException alreadyBroken) {
        // The first failure is the one to tell.
      }
      throw e;
    }
    return (Connection)
        Proxy.newProxyInstance(
            HopConnection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            new HopConnection(database));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getName().equals("equals")) {
      return arguments != null && arguments[0] == proxy;
    }
    if (method.getName().equals("close")) {
      close();
      return null;
    }
    try {
      return method.invoke(connection, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } finally {
      if (method.getName().equals("abort")) {
        close();
      }
    }
  }

  private void close() throws SQLException {
    try {
      database.closeConnectionOnly();
    } catch (HopDatabaseException e) {
      throw new SQLException(LadleException.describe(e), e);
    }
  }
}
