package org.ladle.incremental;

import static java.util.stream.Collectors.toList;
import static org.ladle.incremental.LoadSettings.KEYS;
import static org.ladle.incremental.LoadSettings.NAME;
import static org.ladle.incremental.LoadSettings.OUTPUT;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.Optional;
import org.ladle.core.LadleException;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Problems;
import org.ladle.core.setting.Settings;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.Execution;
import org.ladle.core.step.RunContext;
import org.ladle.core.step.Step;
import org.ladle.core.step.Surroundings;
import org.ladle.incremental.Choices.Deletes;
import org.ladle.incremental.Choices.Output;

/** The Timestamp Incremental Loader: loads what has changed, in one transaction. */
public final class LoaderStep implements Step {
  static final String ID = "TimestampIncrementalLoader";

  @Override
  public String id() {
    return ID;
  }

  @Override
  public Form form() {
    return LoadSettings.LOADER;
  }

  @Override
  public boolean rejectsRows() {
    return true;
  }

  @Override
  public Advisor advisor() {
    return new LoaderAdvisor();
  }

  @Override
  public RowLayout output(Surroundings surroundings, RowLayout input, Optional<String> targetStep) {
    Settings settings = surroundings.settings();
    if (settings.get(OUTPUT) == Output.SUMMARY) {
      return Outcome.SUMMARY;
    }
    try {
      return HostTypes.layout(Changes.columns(Planner.draft(surroundings).shape));
    } catch (LadleException unfinished) {
      return new RowLayout(
              settings.rows(KEYS).stream()
                  .map(key -> Field.of(key.get(NAME), FieldType.STRING))
                  .collect(toList()))
          .plus(Field.of(Changes.FIELD, FieldType.STRING));
    }
  }

  @Override
  public Execution plan(Surroundings surroundings, Problems problems) {
    Optional<Plan> early = Planner.plan(surroundings, problems, surroundings.input());
    return context -> {
      Feed feed = new Feed(context);
      if (early.isPresent() && early.get().source.isPresent()) {
        try {
          new LoadRun(early.get(), context, feed).run();
        } finally {
          SharedRun.of(context, surroundings.stepName()).abandon();
        }
      } else {
        runStream(surroundings, early, context, feed);
      }
    };
  }

  /** A stream's rows may have other fields than the host announced, or none may be announced. */
  private void runStream(
      Surroundings surroundings, Optional<Plan> early, RunContext context, Feed feed) {
    Optional<RowLayout> layout = feed.layout();
    boolean fits = early.isPresent() && layout.map(early.get().incoming::matches).orElse(true);
    Optional<Plan> plan = fits ? early : Planner.plan(surroundings, new Problems(form()), layout);
    Settings settings = surroundings.settings();
    if (plan.isPresent()) {
      new LoadRun(plan.get(), context, feed).run();
    } else if (LoadSettings.deletes(settings, Deletes.MISSING)) {
      throw new LadleException(TEXT.get("stream.empty_unknown"));
    } else if (settings.get(OUTPUT) == Output.SUMMARY) {
      context.output(Outcome.SUMMARY).emit(new Outcome().summary());
    }
  }
}
