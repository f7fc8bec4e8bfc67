package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.ladle.core.testing.MemoryHost.row;

import java.util.Locale;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.ladle.core.Messages;
import org.ladle.core.testing.MemoryHost;

/** A target whose database is in LATIN1, and texts that this encoding lacks. */
public class EncodingTest extends LoaderTestBase {
  private Db latin;

  @Before
  public void createTarget() {
    DWH.execute("DROP DATABASE IF EXISTS latin");
    DWH.execute(
        "CREATE DATABASE latin ENCODING 'LATIN1' LC_COLLATE 'C' LC_CTYPE 'C' TEMPLATE template0");
    latin = Db.at("dwh", "jdbc:postgresql://127.0.0.1:" + DWH.port() + "/latin?user=postgres");
    latin.execute(T);
    source(T + "; INSERT INTO t VALUES (1, 'ä', '10:00')");
  }

  @After
  public void speakEnglish() {
    Messages.follow(() -> Locale.US);
  }

  private MemoryHost withErrorHop(MemoryHost host) {
    host.errorHop = true;
    return latin.serve(host).run();
  }

  @Test
  public void lackingCharacterFailsTheRunByKeyAndColumn() {
    latin.serve(loader()).run();
    source("INSERT INTO t VALUES (2, 'ö', '11:00'), (3, 'é中', '11:00')");
    assertThatThrownBy(() -> latin.serve(loader()).run())
        .hasMessageContainingAll("The row id=3 ", "Column \"v\"", "U+4E2D", "encoding LATIN1");
    assertThat(latin.rows("SELECT v FROM t")).containsExactly("ä");
  }

  @Test
  public void failureIsRecordedThoughItsMessageHoldsTheCharacter() {
    source("INSERT INTO t VALUES (2, '😀', '11:00')");
    assertThatThrownBy(() -> latin.serve(loader(keys("v"))).run())
        .hasMessageContaining("The row v=😀 ");
    assertThat(latin.rows("SELECT error FROM ladle_runs WHERE status = 'failed'"))
        .singleElement()
        .asString()
        .contains("The row v=<U+1F600> ");
  }

  @Test
  public void errorHopGetsTheRowAsItCameAndTheRestLoads() {
    source("INSERT INTO t VALUES (2, '5 €', '11:00'), (3, E'ß\\t\\\\', '11:00')");
    MemoryHost host = withErrorHop(loader());
    assertThat(host.rejected)
        .extracting(bad -> bad.row().get(1), MemoryHost.Rejected::column)
        .containsExactly(tuple("5 €", "v"));
    assertThat(host.rejected.get(0).cause()).contains("U+20AC");
    assertThat(latin.rows("SELECT v FROM t ORDER BY id")).containsExactly("ä", "ß\t\\");
  }

  @Test
  public void causesInALanguageThatTheEncodingLacksStillReachTheErrorHop() {
    Messages.follow(() -> Locale.SIMPLIFIED_CHINESE);
    latin.execute("ALTER TABLE t ALTER v SET NOT NULL");
    MemoryHost host =
        withErrorHop(
            streamLoader()
                .feed(
                    T_LAYOUT,
                    row(1L << 40, "too large", at("10:00")),
                    row(2L, "中", at("10:00")),
                    row(3L, "\0", at("10:00")),
                    row(4L, null, at("10:00")),
                    row(5L, "ü", at("10:00"))));
    assertThat(host.rejected)
        .extracting(MemoryHost.Rejected::column)
        .containsExactly("id", "v", "v", "v");
    assertThat(latin.rows("SELECT id, v FROM t")).containsExactly("5|ü");
  }
}
