package org.ladle.assembly;

public class HopGuaranteeIT extends GuaranteeContract {
  public HopGuaranteeIT() {
    super(Runner.HOP);
  }
}
