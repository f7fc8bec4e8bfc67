package org.ladle.view;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.UnaryOperator;
import org.ladle.core.step.Connector;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;

/**
 * A real connection whose statements pass through a function first, which may change them or act at
 * that very moment. A commit shows as the statement COMMIT.
 */
record Tap(Connector real, UnaryOperator<String> tap) implements Connector {
  /** Lets a call through, possibly with other arguments, or answers it. */
  private interface Handler {
    Object handle(String method, Object[] arguments) throws SQLException;
  }

  @Override
  public String name() {
    return real.name();
  }

  @Override
  public Connection open() throws SQLException {
    Connection connection = real.open();
    return around(
        Connection.class,
        connection,
        (method, arguments) -> {
          if (method.equals("commit")) {
            tap.apply("COMMIT");
          }
          if (method.equals("unwrap") && arguments[0] == PGConnection.class) {
            return tappedCopies(connection.unwrap(BaseConnection.class));
          }
          return method.equals("createStatement") ? tapped(connection.createStatement()) : null;
        });
  }

  private Statement tapped(Statement statement) {
    return around(
        Statement.class,
        statement,
        (method, arguments) -> {
          if (method.startsWith("execute")) {
            arguments[0] = tap.apply((String) arguments[0]);
          }
          return null;
        });
  }

  private PGConnection tappedCopies(BaseConnection connection) throws SQLException {
    CopyManager copies =
        new CopyManager(connection) {
          @Override
          public CopyOut copyOut(String sql) throws SQLException {
            return super.copyOut(tap.apply(sql));
          }
        };
    return around(
        PGConnection.class,
        connection,
        (method, any) -> method.equals("getCopyAPI") ? copies : null);
  }

  private static <T> T around(Class<T> type, T target, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            Tap.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Object answer = handler.handle(method.getName(), arguments);
              try {
                return answer != null ? answer : method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
