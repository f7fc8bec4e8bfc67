package org.ladle.core;

/**
 * The transformation was stopped, or another step failed. Whether that is an error of this step
 * depends on {@link org.ladle.core.step.RunContext#workDone}.
 */
public final class StoppedException extends LadleException {
  private static final long serialVersionUID = 1L;

  public StoppedException() {
    super(Messages.CORE.get("stopped"));
  }
}
