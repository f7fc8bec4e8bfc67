package org.ladle.incremental;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.function.Consumer;

/** Stands between Ladle and a real driver. */
final class Intercept {
  /** The driver's own work for a call. */
  interface Real {
    Object call() throws Throwable;
  }

  interface Handler {
    Object handle(String method, Object[] arguments, Real real) throws Throwable;
  }

  private Intercept() {}

  static <T> T calls(Class<T> type, Object target, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            Intercept.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                handler.handle(
                    method.getName(),
                    arguments,
                    () -> {
                      try {
                        return method.invoke(target, arguments);
                      } catch (InvocationTargetException e) {
                        throw e.getCause();
                      }
                    })));
  }

  /** The database, with a look at each statement before it is sent. */
  static Db statements(Db database, Consumer<String> before) {
    Handler statements =
        (method, arguments, real) -> {
          if (method.startsWith("execute")) {
            before.accept((String) arguments[0]);
          }
          return real.call();
        };
    return new Db(
        database.name(),
        () ->
            calls(
                Connection.class,
                database.open(),
                (method, arguments, real) ->
                    method.equals("createStatement")
                        ? calls(Statement.class, real.call(), statements)
                        : real.call()));
  }
}
