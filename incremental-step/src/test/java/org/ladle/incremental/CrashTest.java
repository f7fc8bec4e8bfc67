package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.ClassRule;
import org.junit.Test;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.database.Wire;
import org.ladle.database.Wire.Fate;
import org.ladle.incremental.Site.Request;

/** A server gets SIGKILL in the middle of a load. */
public class CrashTest {
  @ClassRule public static final TwoServers SERVERS = new TwoServers();

  private final Site site = SERVERS.site;

  @Test
  public void sourceThatDiesWhileItIsReadFailsTheRunAndChangesNothing() {
    Throwable failure = staysDown(Way.INPUT, r -> r.toSource() && r.text().equals(Wire.ROWS));
    assertThat(failure).isInstanceOfAny(LadleException.class, StoppedException.class);
    assertThat(site.isAsBefore()).isTrue();
    site.assertRecovers(Way.INPUT);
  }

  @Test
  public void targetThatDiesInTheMergeFailsTheRunAndChangesNothing() {
    Throwable failure = staysDown(Way.TABLE, r -> r.text().startsWith("SET CONSTRAINTS"));
    assertThat(failure).isInstanceOf(LadleException.class).hasMessageContaining("\"dwh\"");
    assertThat(site.isAsBefore()).isTrue();
    site.assertRecovers(Way.TABLE);
  }

  @Test
  public void targetThatDiesAtTheCommitIsAskedAndLoadedAgain() {
    comesBack(Way.TABLE, Site.loadsCommit());
  }

  @Test
  public void sourceThatDiesBetweenChunksIsReadOnFromTheLastKey() {
    comesBack(Way.CHUNKS, r -> r.toSource() && r.text().contains("(\"id\") > ("));
  }

  private Throwable staysDown(Way way, Predicate<Request> when) {
    site.prepare(way);
    AtomicReference<Request> hit =
        site.once(
            when,
            request -> {
              SERVERS.server(request.toSource()).kill();
              return Fate.LOST;
            });
    Optional<Throwable> failure = site.run(way).finish();
    SERVERS.restart(hit.get().toSource());
    return failure.orElseThrow();
  }

  private void comesBack(Way way, Predicate<Request> when) {
    site.prepare(way);
    AtomicReference<Request> hit =
        site.once(
            when,
            request -> {
              SERVERS.server(request.toSource()).kill();
              SERVERS.restart(request.toSource());
              return Fate.LOST;
            });
    site.run(way).succeed();
    assertThat(hit.get()).isNotNull();
    assertThat(site.isLoaded()).isTrue();
    site.assertNothingIsLeft();
  }
}
