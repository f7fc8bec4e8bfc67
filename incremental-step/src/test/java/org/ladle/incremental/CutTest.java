package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.AfterClass;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameter;
import org.junit.runners.Parameterized.Parameters;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.database.Waiting;
import org.ladle.database.Wire.Fate;
import org.ladle.incremental.Site.Request;

/**
 * A load is disturbed at one of its requests. By default that is its commit and two requests spread
 * over the run; with the property {@code ladle.faults=all}, every request in every manner.
 */
@RunWith(Parameterized.class)
public class CutTest {
  private static final boolean ALL = "all".equals(System.getProperty("ladle.faults"));
  private static final int SPREAD = 2;
  private static final List<Fate> CUTS = List.of(Fate.LOST, Fate.ANSWER_LOST, Fate.LATE);

  private static Site site;

  @Parameter public Way way;

  private List<Request> requests;
  private String counts;

  @Parameters(name = "{0}")
  public static Way[] ways() {
    return Way.values();
  }

  @BeforeClass
  public static void open() {
    site = new Site();
  }

  @AfterClass
  public static void close() {
    site.close();
  }

  @Before
  public void rehearse() {
    site.prepare(way);
    Way.Run run = site.run(way);
    requests = site.rehearse(run);
    counts = LoaderTestBase.summary(run.loader).counts();
    assertThat(site.isLoaded()).isTrue();
    site.assertNothingIsLeft();
  }

  @Test
  public void cutConnectionLeavesAllOrNothingAndTheRunSaysWhich() {
    int cuts = 0;
    int locked =
        IntStream.range(0, requests.size())
            .filter(i -> requests.get(i).text().contains("advisory"))
            .min()
            .orElseThrow();
    for (int index : chosen()) {
      boolean commit = requests.get(index).isCommit();
      for (Fate fate : commit ? CUTS : ALL ? CUTS.subList(0, 2) : List.of(CUTS.get(index % 2))) {
        cuts++;
        Optional<Throwable> failure = disturb(index, fate.name(), run -> fate);
        if (index >= locked && !way.isStreamed()) {
          assertThat(failure).as("%s at %s is tried again", fate, requests.get(index)).isEmpty();
        }
      }
    }
    System.out.printf("%s: %d requests, %d cuts%n", way, requests.size(), cuts);
  }

  @Test
  public void stopLeavesAllOrNothingAndTheRunSaysWhich() {
    for (int index : chosen()) {
      disturb(
              index,
              "Stop",
              run -> {
                run.stop();
                return Fate.PASS;
              })
          .ifPresent(failure -> assertThat(failure).isInstanceOf(StoppedException.class));
    }
  }

  private List<Integer> chosen() {
    int stride = ALL ? 1 : requests.size() / SPREAD;
    return IntStream.range(0, requests.size())
        .filter(
            i ->
                (i + way.ordinal() * 7) % stride == 0
                    || i == requests.lastIndexOf(new Request(false, "COMMIT")))
        .boxed()
        .toList();
  }

  private Optional<Throwable> disturb(int index, String fault, Function<Way.Run, Fate> strike) {
    site.rewind(way);
    Way.Run run = site.run(way);
    AtomicReference<Request> hit = site.once(Site.number(index), request -> strike.apply(run));
    Optional<Throwable> failure = Waiting.result(Waiting.meanwhile(run::finish));
    String what = "%s at %d, %s, ending in %s".formatted(fault, index, hit.get(), failure);
    assertThat(hit.get()).as(what).isNotNull();
    site.assertNothingIsLeft();
    if (failure.isEmpty()) {
      assertThat(site.isLoaded()).as("loaded after " + what).isTrue();
      assertThat(LoaderTestBase.summary(run.loader).counts()).as(what).isEqualTo(counts);
    } else {
      assertThat(failure.get())
          .as(what)
          .isInstanceOfAny(LadleException.class, StoppedException.class);
      // A stop that comes with the commit only keeps the summary from being sent.
      boolean tooLate = run.loader.stopped && hit.get().isCommit() && site.isLoaded();
      assertThat(tooLate || site.isAsBefore() || (way == Way.CHUNKS && site.hasWholeChunks()))
          .as("untouched after " + what)
          .isTrue();
    }
    site.assertRecovers(way);
    return failure;
  }
}
