package org.ladle.dedup.kettle;

import org.ladle.dedup.FilterStep;
import org.ladle.kettle.LadleMeta;
import org.pentaho.di.core.annotations.Step;

/** The Sorted Duplicate Filter in Kettle. */
@Step(
    id = "SortedDuplicateFilter",
    name = "SortedDuplicateFilter.name",
    description = "SortedDuplicateFilter.description",
    image = "org/ladle/dedup/kettle/filter.svg",
    categoryDescription = "i18n:org.pentaho.di.trans.step:BaseStep.Category.Transform",
    i18nPackageName = "org.ladle.dedup.kettle")
public final class FilterMeta extends LadleMeta {
  public FilterMeta() {
    super(new FilterStep(), "filter");
  }
}
