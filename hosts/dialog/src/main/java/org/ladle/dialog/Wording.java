package org.ladle.dialog;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ladle.core.Names;
import org.ladle.core.setting.Declared;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;

/** A setting's stored text as the user reads it, and back: choices by label, defaults in full. */
final class Wording {
  private final Setting<?> setting;
  private final Map<String, String> labels = new LinkedHashMap<>();

  /** The path is the setting, or a table and its column. */
  Wording(Form form, Setting<?> setting, Declared... path) {
    this.setting = setting;
    boolean choice = setting.kind() == Setting.Kind.CHOICE;
    setting
        .choices()
        .forEach(stored -> labels.put(stored, choice ? form.choiceLabel(stored, path) : stored));
  }

  List<String> options() {
    return new ArrayList<>(labels.values());
  }

  String shown(String stored) {
    String text = stored.isEmpty() ? setting.defaultText() : stored;
    return Names.find(text.trim(), labels.keySet()).map(labels::get).orElse(text);
  }

  /** The default is stored as nothing; a variable or an illegal value as it was typed. */
  String stored(String shown) {
    String text =
        Names.find(shown.trim(), labels.entrySet(), Map.Entry::getValue)
            .map(Map.Entry::getKey)
            .orElse(shown);
    return text.equals(setting.defaultText()) ? "" : text;
  }
}
