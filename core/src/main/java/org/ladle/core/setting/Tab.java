package org.ladle.core.setting;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Settings that belong together: a tab in a dialog, a table in the docs. */
public final class Tab {
  private final String name;
  private final List<Declared> settings;

  /** Its title is the step's message {@code tab.NAME}. */
  public Tab(String name, Declared... settings) {
    this.name = name;
    this.settings = Collections.unmodifiableList(Arrays.asList(settings));
  }

  public String name() {
    return name;
  }

  public List<Declared> settings() {
    return settings;
  }
}
