package org.ladle.hop;

import static org.ladle.hop.LadleMeta.MESSAGES;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hop.core.parameters.UnknownParamException;
import org.apache.hop.core.variables.IVariables;
import org.apache.hop.pipeline.PipelineMeta;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.setting.Variables;

/** Hop's variables, and its variable resolvers. Each of those is asked once: it may be a vault. */
final class HopVariables implements Variables {
  private static final Pattern RESOLVER = Pattern.compile("#\\{[^{}]+}");

  private final IVariables variables;
  private final Map<String, String> resolved = new ConcurrentHashMap<>();

  HopVariables(IVariables variables) {
    this.variables = variables;
  }

  /** Before a run, a parameter stands for its default. */
  static HopVariables designing(PipelineMeta pipeline, @Nullable IVariables given) {
    IVariables copy = new org.apache.hop.core.variables.Variables();
    copy.copyFrom(given);
    for (String parameter : pipeline.listParameters()) {
      try {
        if (copy.getVariable(parameter) == null) {
          copy.setVariable(
              parameter, Objects.toString(pipeline.getParameterDefault(parameter), ""));
        }
      } catch (UnknownParamException e) {
        throw new IllegalStateException(e);
      }
    }
    return new HopVariables(copy);
  }

  IVariables inHop() {
    return variables;
  }

  @Override
  public @Nullable String get(String name) {
    return variables.getVariable(name);
  }

  @Override
  public String resolveOthers(String text) {
    return RESOLVER
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement(resolved.computeIfAbsent(found.group(), this::ask)));
  }

  private String ask(String reference) {
    try {
      return variables.resolve(reference);
    } catch (RuntimeException e) {
      throw new LadleException(
          MESSAGES.get(
              "resolver.failed",
              reference,
              LadleException.describe(Objects.requireNonNullElse(e.getCause(), e))),
          e);
    }
  }
}
