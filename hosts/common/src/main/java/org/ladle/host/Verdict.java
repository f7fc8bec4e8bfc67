package org.ladle.host;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.ladle.core.LadleException;
import org.ladle.core.Messages;
import org.ladle.core.step.Step;
import org.ladle.core.step.Steps;
import org.ladle.core.step.Surroundings;

/** A step's answer to Verify: its errors, else its warnings, else that all is well. */
public final class Verdict {
  private static final Messages MESSAGES = Messages.of(Verdict.class);

  /** How grave the texts are. */
  public enum Level {
    OK,
    WARNING,
    ERROR
  }

  private final Level level;
  private final List<String> texts;

  private Verdict(Level level, List<String> texts) {
    this.level = level;
    this.texts = texts;
  }

  /** The faults are what the host itself would get wrong around the step. */
  public static Verdict on(Step step, Surroundings surroundings, List<String> hostFaults) {
    List<String> errors = new ArrayList<>(hostFaults);
    errors.addAll(Steps.errors(step, surroundings));
    if (!errors.isEmpty()) {
      return new Verdict(Level.ERROR, errors);
    }
    try {
      List<String> warnings = Steps.warnings(step, surroundings);
      return warnings.isEmpty()
          ? new Verdict(Level.OK, Collections.singletonList(MESSAGES.get("verify.ok")))
          : new Verdict(Level.WARNING, warnings);
    } catch (LadleException e) {
      return new Verdict(Level.ERROR, Collections.singletonList(LadleException.describe(e)));
    }
  }

  public Level level() {
    return level;
  }

  public List<String> texts() {
    return texts;
  }
}
