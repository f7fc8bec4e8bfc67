package org.ladle.checks.pdi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.Test;
import org.ladle.kettle.LadleMeta;
import org.pentaho.di.core.CheckResultInterface;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.errorhandling.StreamInterface;

/** What Spoon asks of a step outside its dialog. */
public class DesignTest {
  private final Canvas canvas = new Canvas();

  private List<String> verify(StepMeta step) {
    List<CheckResultInterface> remarks = new ArrayList<>();
    canvas.meta.checkSteps(remarks, false, null, canvas.meta, null, null);
    return remarks.stream()
        .filter(remark -> remark.getSourceInfo() == step)
        .map(remark -> remark.getType() + " " + remark.getText())
        .toList();
  }

  private StepMeta sort(String timestampAscending) throws KettleException {
    return canvas.add(
        "sort",
        "SortRows",
        "<directory>.</directory><fields><field><name>id</name><ascending>Y</ascending></field><field><name>ts</name><ascending>%s</ascending></field></fields>"
            .formatted(timestampAscending));
  }

  @Test
  public void verifyPassesTheRightSort() throws Exception {
    StepMeta filter = canvas.filter("");
    canvas.hops(canvas.csv("csv", false), sort("N"), filter);

    assertThat(verify(filter))
        .singleElement()
        .asString()
        .startsWith(CheckResultInterface.TYPE_RESULT_OK + " ");
  }

  @Test
  public void verifyFindsAWrongSort() throws Exception {
    StepMeta filter = canvas.filter("");
    canvas.hops(canvas.csv("csv", false), sort("Y"), filter);

    assertThat(verify(filter))
        .singleElement()
        .asString()
        .startsWith(CheckResultInterface.TYPE_RESULT_WARNING + " ")
        .contains("ts descending");
  }

  @Test
  public void verifyFindsAMissingFieldAndUnsafeCopies() throws Exception {
    StepMeta filter =
        canvas.filter("<tie_breakers><field><name>row_id</name></field></tie_breakers>");
    filter.setCopies(2);
    canvas.hops(canvas.csv("csv", false), filter);

    assertThat(verify(filter))
        .hasSize(2)
        .allMatch(text -> text.startsWith(CheckResultInterface.TYPE_RESULT_ERROR + " "))
        .anyMatch(text -> text.contains("row_id"));
  }

  @Test
  public void flagAddsItsFieldsToTheOutput() throws Exception {
    StepMeta filter = canvas.filter("<action>flag</action>");
    canvas.hops(canvas.csv("csv", false), filter);

    assertThat(canvas.meta.getStepFields(filter).getValueMetaList())
        .map(field -> field.getName() + " " + field.getTypeDesc() + " " + field.getOrigin())
        .containsExactly(
            "id Integer csv",
            "ts Integer csv",
            "is_duplicate Boolean filter",
            "duplicate_reason String filter");
  }

  @Test
  public void drawingTheDiscardHopSetsTheActionAndRemovingItClearsTheTarget() throws Exception {
    LadleMeta filter = Canvas.ladle(canvas.filter(""));
    StepMeta gone = canvas.dummy("gone");
    StreamInterface stream = filter.getStepIOMeta().getTargetStreams().get(0);
    stream.setStepMeta(gone);
    filter.handleStreamSelection(stream);
    assertThat(filter.getXML()).contains("<action>route</action>", "<discard_to>gone</discard_to>");
    assertThat(filter.getStepIOMeta().findTargetStream(gone)).isNotNull();

    assertThat(filter.cleanAfterHopFromRemove(gone)).isTrue();
    assertThat(filter.getXML()).doesNotContain("gone");
  }

  @Test
  public void pastedFilterSendsToThePastedTarget() throws Exception {
    canvas.dummy("gone");
    StepMeta filter = canvas.filter("<action>route</action><discard_to>gone</discard_to>");
    canvas.hops(filter, canvas.dummy(canvas.meta.getAlternativeStepname("gone")));
    filter.getStepMetaInterface().searchInfoAndTargetSteps(canvas.meta.getSteps());

    assertThat(filter.getXML()).contains("<discard_to>gone 2</discard_to>");
  }
}
