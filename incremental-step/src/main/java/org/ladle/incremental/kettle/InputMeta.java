package org.ladle.incremental.kettle;

import org.ladle.incremental.InputStep;
import org.ladle.kettle.LadleMeta;
import org.pentaho.di.core.annotations.Step;

/** The Timestamp Incremental Input in Kettle. */
@Step(
    id = "TimestampIncrementalInput",
    name = "TimestampIncrementalInput.name",
    description = "TimestampIncrementalInput.description",
    image = "org/ladle/incremental/kettle/input.svg",
    categoryDescription = "i18n:org.pentaho.di.trans.step:BaseStep.Category.Input",
    i18nPackageName = "org.ladle.incremental.kettle")
public final class InputMeta extends LadleMeta {
  public InputMeta() {
    super(new InputStep(), "input");
  }
}
