package org.ladle.assembly;

public class HopHostIT extends HostContract {
  public HopHostIT() {
    super(Runner.HOP);
  }
}
