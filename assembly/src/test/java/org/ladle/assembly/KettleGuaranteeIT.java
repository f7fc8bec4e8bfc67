package org.ladle.assembly;

public class KettleGuaranteeIT extends GuaranteeContract {
  public KettleGuaranteeIT() {
    super(Runner.KETTLE);
  }
}
