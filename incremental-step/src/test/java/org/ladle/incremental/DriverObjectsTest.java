package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ladle.core.testing.MemoryHost.row;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.Before;
import org.junit.Test;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.testing.MemoryHost;

/** What a driver or a host holds as an object arrives exactly, or is refused by its column. */
public class DriverObjectsTest extends LoaderTestBase {
  private final Db h2 = Db.at("src", "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");

  @Before
  public void target() {
    DWH.execute(T);
  }

  @Test
  public void objectsRowsAndArraysAreRefusedBeforeARowMoves() {
    Map.of(
            "java_object", "CAST(X'aced000570' AS java_object)",
            "ROW(a varchar, b varchar)", "ROW('x, y', 'z')",
            "varchar ARRAY", "ARRAY['x, y', 'null', NULL]")
        .forEach(
            (type, value) -> {
              create(type, value);
              assertRefused(h2);
            });
  }

  @Test
  public void columnThatADriverReadsAsNullIsRefusedBeforeARowMoves() {
    create("varchar", "'object'");
    int oracleOpaque = 2007;
    for (int type : List.of(Types.STRUCT, Types.SQLXML, Types.OTHER, oracleOpaque)) {
      assertRefused(disguised(type, null));
    }
  }

  @Test
  public void nameOfAJavaObjectIsNoValueOfALargeText() {
    create("clob", "'object'");
    Db source = disguised(Types.CLOB, "vendor.sql.CLOB@1b6d3586");
    assertThatThrownBy(() -> source.serve(loader()).run())
        .hasMessageContainingAll("ID=1", "Column \"v\"", "Java object");
    assertThatThrownBy(() -> source.serve(input("detect=compare")).run())
        .hasMessageContainingAll("ID=1", "\"V\"");
  }

  @Test
  public void refusedColumnCanBeLeftOutOrCast() {
    create("int ARRAY", "ARRAY[1, 2]");
    h2.serve(loader(rows("fields", "field", "name=v;on_change=omit"))).run();
    assertThat(t()).containsExactly("1|null|10:00");
    String query = "source_query=SELECT id, CAST(v AS varchar) v, ts FROM t";
    h2.serve(loader("source_kind=query", query)).run();
    assertThat(t()).containsExactly("1|[1, 2]|10:00");
  }

  @Test
  public void typesWithATextOfTheirOwnArrive() {
    for (List<String> kind :
        List.of(
            List.of("json", "JSON '{\"a\":1}'", "{\"a\":1}"),
            List.of("enum('x', 'y')", "'y'", "y"),
            List.of("geometry", "'POINT (1 2)'", "POINT (1 2)"),
            List.of("interval day", "INTERVAL '2' DAY", "INTERVAL '2' DAY"),
            List.of("time with time zone", "'01:02:03+05'", "01:02:03+05"),
            List.of("clob", "'me@abc'", "me@abc"))) {
      create(kind.get(0), kind.get(1));
      h2.serve(loader()).run();
      assertThat(target("SELECT v FROM t")).containsExactly(kind.get(2));
    }
  }

  @Test
  public void streamedObjectWithoutATextIsABadRow() {
    RowLayout layout =
        RowLayout.of(T_LAYOUT.field(0), Field.of("v", FieldType.OTHER), T_LAYOUT.field(2));
    for (Object value : List.of(new Object(), new int[] {1})) {
      assertThatThrownBy(() -> streamLoader().feed(layout, row(7L, value, at("10:00"))).run())
          .hasMessageContainingAll("id=7", "Column \"v\"", "Java object");
    }
    streamLoader().feed(layout, row(7L, new UUID(0, 10), at("10:00"))).run();
    assertThat(t()).containsExactly("7|00000000-0000-0000-0000-00000000000a|10:00");
  }

  private void create(String type, String value) {
    h2.execute(
        "DROP TABLE IF EXISTS t; CREATE TABLE t (id int PRIMARY KEY, v %s, ts timestamp); INSERT INTO t VALUES (1, %s, '10:00')"
            .formatted(type, value));
  }

  private static void assertRefused(Db source) {
    for (MemoryHost step : List.of(loader(), input("detect=compare"))) {
      assertThatThrownBy(() -> source.serve(step).run())
          .hasMessageContainingAll("The field \"V\" has the type", "Cast it");
      assertThat(step.emitted).isEmpty();
    }
    assertThat(t()).isEmpty();
  }

  /** H2, as a driver that has the second column as an object of its own. */
  private Db disguised(int jdbcType, String text) {
    return new Db("src", () -> (Connection) disguise(h2.open(), Connection.class, jdbcType, text));
  }

  private static Object disguise(Object real, Class<?> kind, int jdbcType, String text) {
    return Proxy.newProxyInstance(
        DriverObjectsTest.class.getClassLoader(),
        new Class<?>[] {kind},
        (proxy, method, arguments) -> {
          Object result;
          try {
            result = method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
          Class<?> type = method.getReturnType();
          if (List.of(Statement.class, ResultSet.class, ResultSetMetaData.class).contains(type)) {
            return result == null ? null : disguise(result, type, jdbcType, text);
          }
          if (arguments == null || !Integer.valueOf(2).equals(arguments[0])) {
            return result;
          }
          return switch (method.getName()) {
            case "getColumnType" -> jdbcType;
            case "getColumnTypeName" -> "VENDOR.THING";
            case "getColumnClassName" -> "vendor.sql.Thing";
            default -> "object".equals(result) ? text : result;
          };
        });
  }
}
