package org.ladle.checks.pdi;

import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.ladle.core.Messages;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Problems;
import org.ladle.core.step.Advisor;
import org.ladle.core.step.Execution;
import org.ladle.core.step.RunContext;
import org.ladle.core.step.Step;
import org.ladle.core.step.Surroundings;
import org.ladle.kettle.LadleMeta;

/** A step without settings that does what a test tells it, to watch the adapter from inside. */
final class Probe extends LadleMeta {
  Probe(BiConsumer<Surroundings, RunContext> work) {
    this(surroundings -> {}, work);
  }

  Probe(Consumer<Surroundings> planning, BiConsumer<Surroundings, RunContext> work) {
    super(new Logic(planning, work), "probe");
  }

  private record Logic(Consumer<Surroundings> planning, BiConsumer<Surroundings, RunContext> work)
      implements Step {
    @Override
    public String id() {
      return "Probe";
    }

    @Override
    public Form form() {
      return new Form(Messages.CORE);
    }

    @Override
    public RowLayout output(Surroundings surroundings, RowLayout input, Optional<String> target) {
      return input;
    }

    @Override
    public Execution plan(Surroundings surroundings, Problems problems) {
      planning.accept(surroundings);
      return context -> work.accept(surroundings, context);
    }

    @Override
    public Advisor advisor() {
      return new Advisor() {};
    }

    @Override
    public boolean rejectsRows() {
      return true;
    }
  }
}
