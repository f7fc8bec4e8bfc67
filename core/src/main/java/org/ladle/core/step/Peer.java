package org.ladle.core.step;

import org.ladle.core.setting.Settings;

/** Another Ladle step in the same transformation. */
public final class Peer {
  private final String id;
  private final String name;
  private final Settings settings;

  public Peer(String id, String name, Settings settings) {
    this.id = id;
    this.name = name;
    this.settings = settings;
  }

  /** Its {@link Step#id}. */
  public String id() {
    return id;
  }

  public String name() {
    return name;
  }

  public Settings settings() {
    return settings;
  }
}
