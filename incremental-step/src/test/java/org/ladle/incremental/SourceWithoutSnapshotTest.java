package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Statement;
import java.util.UUID;
import org.junit.Test;

/**
 * Under READ COMMITTED, a scan meets a row again that has moved ahead of it. Here H2 goes by
 * another name, and its table's rows are read together with a later version of one of them.
 */
public class SourceWithoutSnapshotTest extends LoaderTestBase {
  private static final String TABLE = "\"PUBLIC\".\"T\"";
  private static final String SCAN = "(TABLE t UNION ALL TABLE moved) t";

  private final Db h2 = Db.at("src", "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
  private final Db source =
      new Db("src", () -> Intercept.calls(Connection.class, h2.open(), this::connection));

  @Test
  public void keyThatComesTwiceIsOneRow() {
    h2.execute(
        T
            + "; INSERT INTO t VALUES (1, 'old', '10:00'), (2, 'b', '10:00'); CREATE TABLE moved AS TABLE t; "
            + "DELETE FROM moved WHERE id = 2; UPDATE moved SET v = 'new', ts = '10:01'");
    for (String key : new String[] {"", " PRIMARY KEY"}) {
      DWH.execute(
          "DROP TABLE IF EXISTS t; CREATE TABLE t (id int" + key + ", v text, ts timestamp)");
      source.serve(loader(keys("id"), DELETING)).run();
      assertThat(t()).containsExactly("1|new|10:01", "2|b|10:00");
      DWH.execute("DELETE FROM t WHERE id = 1");
      source.serve(loader(keys("id"), DELETING)).run();
      assertThat(t()).containsExactly("1|new|10:01", "2|b|10:00");
    }
  }

  private Object connection(String method, Object[] arguments, Intercept.Real real)
      throws Throwable {
    Object result = real.call();
    if (method.equals("getMetaData")) {
      return Intercept.calls(
          DatabaseMetaData.class,
          result,
          (asked, none, answer) ->
              asked.equals("getDatabaseProductName") ? "Other" : answer.call());
    }
    return result instanceof Statement statement
        ? Intercept.calls(
            Statement.class,
            statement,
            (asked, sql, answer) ->
                asked.equals("executeQuery") && !sql[0].toString().endsWith("1 = 0")
                    ? statement.executeQuery(sql[0].toString().replace(TABLE, SCAN))
                    : answer.call())
        : result;
  }
}
