package org.ladle.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.Rule;
import org.junit.Test;
import org.ladle.core.LadleException;
import org.ladle.core.StoppedException;
import org.ladle.database.TestPostgres;
import org.ladle.database.Waiting;
import org.ladle.database.Wire.Fate;
import org.ladle.incremental.Site.Request;

/**
 * Loads run on under concurrent writers while seeded faults strike. The property {@code ladle.soak}
 * sets how many faults must hit, and {@code ladle.seed} the seed.
 */
public class SoakTest {
  private static final int FAULTS = Integer.getInteger("ladle.soak", 12);
  private static final long SEED = Long.getLong("ladle.seed", 1);
  private static final List<Way> WAYS = List.of(Way.TABLE, Way.INPUT, Way.REBUILD);

  private enum Fault {
    LOST_REQUEST,
    LOST_ANSWER,
    LATE_REQUEST,
    STOP,
    ENDED_SESSION,
    CRASH
  }

  @Rule public final TwoServers servers = new TwoServers();

  private final Random random = new Random(SEED);
  private final Map<String, Integer> hits = new TreeMap<>();
  private final Map<Way, Integer> requests = new EnumMap<>(Way.class);
  private int loads;
  private int failures;

  @Test
  public void targetEndsEqualToTheSourceAndNeverShowsAPartialState() {
    Site site = servers.site;
    Traffic.fill(site.source);
    for (Way way : WAYS) {
      site.target.execute("CREATE TABLE " + table(way) + " " + Traffic.TABLE);
      run(way).succeed();
      requests.put(way, site.rehearse(run(way)).size());
    }
    Traffic traffic = new Traffic();
    try (traffic) {
      traffic.writer(site.source, 1, new Random(SEED + 1));
      traffic.writer(site.source, 2, new Random(SEED + 2));
      traffic.lateWriter(site.source, new Random(SEED + 3));
      traffic.reader(site.target, WAYS.stream().map(SoakTest::table).toList());
      int hit = 0;
      while (hit < FAULTS || traffic.lateCommits.get() < 2) {
        assertThat(loads).as("loads until enough faults have hit").isLessThan(FAULTS * 3 + 500);
        Way way = WAYS.get(random.nextInt(WAYS.size()));
        if (++loads % 3 == 0 || hit >= FAULTS) {
          run(way).succeed();
        } else if (disturb(way, Fault.values()[hit % Fault.values().length])) {
          hit++;
        }
        assertThat(traffic.wrongStates).as("seed %d", SEED).isEmpty();
      }
    }
    for (Way way : WAYS) {
      run(way).succeed();
      assertThat(site.target.rows("TABLE " + table(way) + " ORDER BY id"))
          .as("%s with seed %d", way, SEED)
          .isEqualTo(site.source.rows("TABLE t ORDER BY id"));
    }
    assertThat(traffic.wrongStates).isEmpty();
    assertThat(traffic.reads.get()).isGreaterThan(loads);
    site.assertNothingIsLeft();
    System.out.printf(
        "Seed %d: %d loads, %d of them failed or stopped; %s; %s commits, %s late ones, %s reads%n",
        SEED, loads, failures, hits, traffic.commits, traffic.lateCommits, traffic.reads);
  }

  /** Whether the run has got as far as the fault. */
  private boolean disturb(Way way, Fault fault) {
    Way.Run run = run(way);
    Predicate<Request> when =
        random.nextInt(4) == 0
            ? Site.loadsCommit()
            : Site.number(random.nextInt(requests.get(way)));
    CountDownLatch struck = new CountDownLatch(1);
    AtomicReference<Request> hit =
        servers.site.once(
            when,
            request -> {
              try {
                return strike(fault, request.toSource(), run);
              } finally {
                struck.countDown();
              }
            });
    Optional<Throwable> failure = Waiting.result(Waiting.meanwhile(run::finish));
    servers.site.mend();
    if (hit.get() == null) {
      assertThat(failure).isEmpty();
      return false;
    }
    Waiting.run(struck::await);
    failure.ifPresent(
        e -> assertThat(e).isInstanceOfAny(LadleException.class, StoppedException.class));
    failures += failure.isPresent() ? 1 : 0;
    hits.merge(
        fault + (hit.get().toSource() ? " at the source" : " at the target"), 1, Integer::sum);
    return true;
  }

  private Fate strike(Fault fault, boolean atSource, Way.Run run) {
    return switch (fault) {
      case LOST_REQUEST -> Fate.LOST;
      case LOST_ANSWER -> Fate.ANSWER_LOST;
      case LATE_REQUEST -> Fate.LATE;
      case STOP -> {
        run.stop();
        yield Fate.PASS;
      }
      case ENDED_SESSION -> {
        TestPostgres database = atSource ? servers.site.source : servers.site.target;
        String ending =
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE 'step%'";
        yield database.rows(ending).isEmpty() ? Fate.LOST : Fate.PASS;
      }
      case CRASH -> {
        servers.server(atSource).kill();
        servers.restart(atSource);
        yield Fate.LOST;
      }
    };
  }

  private Way.Run run(Way way) {
    return servers.site.run(way, "table=" + table(way));
  }

  private static String table(Way way) {
    return "by_" + way.name().toLowerCase(Locale.ROOT);
  }
}
