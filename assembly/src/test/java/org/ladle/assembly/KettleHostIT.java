package org.ladle.assembly;

public class KettleHostIT extends HostContract {
  public KettleHostIT() {
    super(Runner.KETTLE);
  }
}
