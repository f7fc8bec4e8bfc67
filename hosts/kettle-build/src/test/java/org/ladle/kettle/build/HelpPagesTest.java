package org.ladle.kettle.build;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.Test;

public class HelpPagesTest {
  @Test
  public void pageHasItsTitleTablesAndAnchors() {
    assertThat(HelpPages.page("# The filter\n\n## Sorted input\n\n| a |\n|---|\n| 100% |\n"))
        .contains("<title>Ladle: The filter</title>", "<h2 id=\"sorted-input\">", "<td>100%</td>");
  }

  @Test
  public void onlyLinksToOtherPagesAreRenamed() {
    assertThat(HelpPages.page("[a](loader.md#deletes) [b](input.md) [c](https://example.org/x.md)"))
        .contains("\"loader.html#deletes\"", "\"input.html\"", "\"https://example.org/x.md\"");
  }
}
