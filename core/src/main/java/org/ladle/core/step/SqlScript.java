package org.ladle.core.step;

/** Statements for the user to review and run on one of the host's connections. */
public final class SqlScript {
  private final String connection;
  private final String text;

  public SqlScript(String connection, String text) {
    this.connection = connection;
    this.text = text;
  }

  public String connection() {
    return connection;
  }

  public String text() {
    return text;
  }
}
