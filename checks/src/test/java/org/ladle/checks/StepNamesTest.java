package org.ladle.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.Test;
import org.ladle.core.Messages;

/** Each host has its own bundle for the steps' names. */
public class StepNamesTest {
  private static final Pattern NAME = Pattern.compile("(?m)^\\w+\\.name=(.*)");

  @Test
  public void stepsHaveTheSameNamesInKettleAndHopInEveryLanguage() {
    for (Locale locale : Messages.LOCALES) {
      List<Path> steps =
          Project.modules().stream().filter(module -> module.toString().endsWith("-step")).toList();
      List<String> inKettle = names(steps, locale);

      assertThat(inKettle).hasSameSizeAs(Project.metaClasses());
      assertThat(names(List.of(Project.ROOT.resolve("hosts/hop")), locale))
          .as("Hop's names in %s", locale)
          .containsExactlyInAnyOrderElementsOf(inKettle);
    }
  }

  private static List<String> names(List<Path> modules, Locale locale) {
    String bundle = "messages_" + locale + ".properties";
    return modules.stream()
        .flatMap(module -> Project.files(module.resolve("src/main/resources"), bundle).stream())
        .flatMap(file -> NAME.matcher(Project.read(file)).results())
        .map(found -> found.group(1))
        .toList();
  }
}
