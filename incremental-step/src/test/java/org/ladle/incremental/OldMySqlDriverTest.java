package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameter;
import org.junit.runners.Parameterized.Parameters;

/** Connector/J 5.1, which Kettle falls back to, speaks the server's default character set. */
@RunWith(Parameterized.class)
public class OldMySqlDriverTest extends LoaderTestBase {
  private static final String TABLE =
      "CREATE TABLE t (id int PRIMARY KEY, 名称 text, ts datetime(6))";

  @Parameter public String serverCharacters;

  private Db mysql;
  private String usual;

  @Parameters(name = "{0}")
  public static List<String> characterSets() {
    return List.of("latin1", "utf8mb3");
  }

  @Before
  public void setCharacterSet() {
    mysql = TestMySql.fresh("dwh");
    usual = mysql.rows("SELECT @@global.collation_server").get(0);
    mysql.execute("SET GLOBAL character_set_server = " + serverCharacters + "; " + TABLE);
    both(TABLE.replace("datetime", "timestamp"));
  }

  @After
  public void restoreCharacterSet() {
    if (usual != null) {
      mysql.execute("SET GLOBAL collation_server = " + usual);
    }
  }

  @Test
  public void textIsWrittenExactly() {
    Db target = TestMySql.withOldDriver("dwh", "dwh");
    source("INSERT INTO t VALUES (1, '中文 😀 ä', '10:00'), (2, 'a\\ä''', '10:00')");
    target.serve(loader(DELETING)).run();
    assertThat(mysql.rows("SELECT 名称 FROM t ORDER BY id")).containsExactly("中文 😀 ä", "a\\ä'");
    source("UPDATE t SET 名称 = '😁' WHERE id = 1");
    assertThat(summary(target.serve(loader(DELETING)).run()).counts())
        .isEqualTo("updated=1 unchanged=1");
  }

  @Test
  public void textIsReadAndFilteredExactly() {
    mysql.execute("INSERT INTO t VALUES (1, '中文 😀 ä', '10:00'), (2, '?? ? ä', '10:00')");
    Db source = TestMySql.withOldDriver("src", "dwh");
    source.serve(loader("source_filter=名称 = '中文 😀 ä'")).run();
    assertThat(t()).containsExactly("1|中文 😀 ä|10:00");
    source
        .serve(
            loader(
                "source_kind=query",
                "source_table=",
                "source_query=SELECT id, concat(id, '文😀') AS 名称, ts FROM t"))
        .run();
    assertThat(t()).containsExactly("1|1文😀|10:00", "2|2文😀|10:00");
  }
}
