package org.ladle.incremental.kettle;

import org.ladle.incremental.LoaderStep;
import org.ladle.kettle.LadleMeta;
import org.pentaho.di.core.annotations.Step;

/** The Timestamp Incremental Loader in Kettle. */
@Step(
    id = "TimestampIncrementalLoader",
    name = "TimestampIncrementalLoader.name",
    description = "TimestampIncrementalLoader.description",
    image = "org/ladle/incremental/kettle/loader.svg",
    categoryDescription = "i18n:org.pentaho.di.trans.step:BaseStep.Category.DataWarehouse",
    i18nPackageName = "org.ladle.incremental.kettle")
public final class LoaderMeta extends LadleMeta {
  public LoaderMeta() {
    super(new LoaderStep(), "loader");
  }
}
