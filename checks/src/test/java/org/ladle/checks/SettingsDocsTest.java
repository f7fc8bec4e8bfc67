package org.ladle.checks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;
import org.ladle.core.setting.Declared;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.Tab;
import org.ladle.core.setting.TableSetting;
import org.ladle.kettle.LadleMeta;

/** The docs' tables of settings come from the declarations. -Dladle.rewrite writes them anew. */
public class SettingsDocsTest {
  private static final String START = "<!-- settings: generated from the step's declaration -->";
  private static final String END = "<!-- end of settings -->";

  @Test
  public void eachStepsPageListsItsSettingsAsDeclared() throws IOException {
    for (LadleMeta meta : Project.metas()) {
      Path page = Project.ROOT.resolve("docs/" + meta.helpPage() + ".md");

      String text = Project.read(page);
      assertThat(text).as("the markers in %s", page).containsSubsequence(START, END);
      int from = text.indexOf(START) + START.length();
      int to = text.indexOf(END);
      String declared = "\n" + tables(meta.step().form()) + "\n";
      if (Boolean.getBoolean("ladle.rewrite")) {
        Files.writeString(page, text.substring(0, from) + declared + text.substring(to));
      } else {
        assertThat(text.substring(from, to))
            .as("%s; update it with -Dtest=SettingsDocsTest -Dladle.rewrite", page)
            .isEqualTo(declared);
      }
    }
  }

  private static String tables(Form form) {
    StringBuilder text = new StringBuilder();
    for (Tab tab : form.tabs()) {
      text.append("\n**")
          .append(form.title(tab))
          .append("** tab\n\n| Setting | Label | Default | Meaning |\n|---|---|---|---|\n");
      for (Declared declared : tab.settings()) {
        if (declared instanceof TableSetting table) {
          text.append(line(table.name(), form.label(table), "", escaped(form.help(table))));
          table
              .columns()
              .forEach(
                  column ->
                      text.append(
                          line(
                              form,
                              table + "/" + table.rowName() + "/" + column,
                              column,
                              table,
                              column)));
        } else {
          text.append(line(form, declared.name(), (Setting<?>) declared, declared));
        }
      }
    }
    return text.toString();
  }

  private static String line(Form form, String name, Setting<?> setting, Declared... path) {
    String meaning = escaped(form.help(path));
    if (setting.kind() == Setting.Kind.CHOICE) {
      meaning +=
          setting.choices().stream()
              .map(choice -> "`" + choice + "` (" + escaped(form.choiceLabel(choice, path)) + ")")
              .collect(joining(", ", " Values: ", "."));
    }
    String fallback = setting.isRequired() ? "required" : "";
    return line(
        name,
        form.label(path),
        setting.defaultText().isEmpty() ? fallback : "`" + setting.defaultText() + "`",
        meaning);
  }

  private static String line(String name, String label, String fallback, String meaning) {
    return "| `" + name + "` | " + escaped(label) + " | " + fallback + " | " + meaning + " |\n";
  }

  private static String escaped(String text) {
    return text.replaceAll("[|<*\\\\]", "\\\\$0").replace("\n", " ");
  }
}
