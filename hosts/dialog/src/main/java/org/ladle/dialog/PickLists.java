package org.ladle.dialog;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ladle.core.Messages;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.Connector;
import org.ladle.core.step.Surroundings;

/** Fetches the names of fields, schemas, tables and columns while the user goes on typing. */
final class PickLists {
  private final Advisor advisor;
  private final Supplier<Surroundings> current;
  private final Background background;
  private final Consumer<String> status;
  private final AtomicInteger round = new AtomicInteger();

  PickLists(
      Advisor advisor,
      Supplier<Surroundings> current,
      Background background,
      Consumer<String> status) {
    this.advisor = advisor;
    this.current = current;
    this.background = background;
    this.status = status;
  }

  static boolean isPicked(Setting<?> setting) {
    return setting.kind() == Setting.Kind.NAME
        || setting.kind() == Setting.Kind.CONNECTION
        || setting.kind() == Setting.Kind.STEP;
  }

  /** Drops the answers to all earlier requests, which were for other values. */
  void forget() {
    close();
    status.accept("");
  }

  void close() {
    round.incrementAndGet();
  }

  Request request() {
    return new Request(current.get(), round.get());
  }

  /** Lists that one thread fetches in turn, for the values of one moment. */
  final class Request {
    private final Surroundings surroundings;
    private final int asked;
    private final List<Supplier<Runnable>> fetches = new ArrayList<>();

    private Request(Surroundings surroundings, int asked) {
      this.surroundings = surroundings;
      this.asked = asked;
    }

    /** The row is that of a table's cell, or null for a setting of the step itself. */
    Request add(Setting<?> setting, @Nullable SettingValues row, Consumer<List<String>> receiver) {
      if (setting.kind() == Setting.Kind.NAME) {
        Settings scope =
            row == null ? surroundings.settings() : surroundings.settings().reading(row);
        fetches.add(
            () ->
                Background.outcome(
                    () -> advisor.names(surroundings, setting, scope),
                    receiver,
                    failure -> {
                      receiver.accept(Collections.emptyList());
                      report(failure);
                    }));
      } else {
        List<String> known =
            setting.kind() == Setting.Kind.STEP
                ? surroundings.nextSteps()
                : surroundings.connections().stream().map(Connector::name).collect(toList());
        fetches.add(0, () -> () -> receiver.accept(known));
      }
      return this;
    }

    /** That a setting is still empty is plain to see, and no fault in an unfinished dialog. */
    private void report(String failure) {
      String blank = Messages.CORE.get("value.missing");
      String rest =
          Arrays.stream(failure.split("\n", -1))
              .filter(line -> !line.endsWith(blank))
              .collect(joining("\n"));
      if (!rest.isEmpty() && !rest.equals(Messages.CORE.get("problem.heading"))) {
        status.accept(rest);
      }
    }

    void send() {
      background.start(
          () -> {
            for (int i = 0; i < fetches.size() && isWanted(); i++) {
              Runnable outcome = fetches.get(i).get();
              background.onUiThread(
                  () -> {
                    if (isWanted()) {
                      outcome.run();
                    }
                  });
            }
          });
    }

    private boolean isWanted() {
      return asked == round.get();
    }
  }
}
