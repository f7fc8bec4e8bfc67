package org.ladle.core;

/** The transformation was stopped, or another step failed. It is no error of this step. */
public final class StoppedException extends LadleException {
  private static final long serialVersionUID = 1L;

  public StoppedException() {
    super(Messages.CORE.get("stopped"));
  }
}
