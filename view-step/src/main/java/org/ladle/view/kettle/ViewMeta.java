package org.ladle.view.kettle;

import org.ladle.kettle.LadleMeta;
import org.ladle.view.ViewStep;
import org.pentaho.di.core.annotations.Step;

/** The Consistent View Loader in Kettle. */
@Step(
    id = "ConsistentViewLoader",
    name = "ConsistentViewLoader.name",
    description = "ConsistentViewLoader.description",
    image = "org/ladle/view/kettle/views.svg",
    categoryDescription = "i18n:org.pentaho.di.trans.step:BaseStep.Category.DataWarehouse",
    i18nPackageName = "org.ladle.view.kettle")
public final class ViewMeta extends LadleMeta {
  public ViewMeta() {
    super(new ViewStep(), "views");
  }
}
