package org.ladle.checks.pdi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.Test;
import org.ladle.database.TestPostgres;
import org.ladle.kettle.LadleMeta;
import org.pentaho.di.core.CheckResultInterface;
import org.pentaho.di.core.SQLStatement;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.trans.DatabaseImpact;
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

  private StepMeta loader(TestPostgres database, String connection) throws KettleException {
    database.execute("create table s (id int primary key, v text, ts timestamp)");
    database.execute("create index on s (ts); create table t (id int, v text, ts timestamp)");
    for (String name : List.of("shop", "dwh", "unused")) {
      canvas.meta.addDatabase(Canvas.connection(name, database));
    }
    String settings =
        "<source_connection>shop</source_connection><source_table>s</source_table>"
            + "<connection>%s</connection><table>t</table><timestamp_field>ts</timestamp_field>";
    return canvas.add("loader", "TimestampIncrementalLoader", settings.formatted(connection));
  }

  @Test
  public void missingIndexesAreFoundAndTheSqlMendsThem() throws Exception {
    try (var database = new TestPostgres("db")) {
      StepMeta loader = loader(database, "dwh");
      assertThat(verify(loader)).hasSize(2).allMatch(text -> text.contains("CREATE INDEX"));

      SQLStatement sql = canvas.meta.getSQLStatements().get(0);
      database.execute(sql.getSQL());

      assertThat(sql.getDatabase().getName()).isEqualTo("dwh");
      assertThat(verify(loader))
          .singleElement()
          .asString()
          .startsWith(CheckResultInterface.TYPE_RESULT_OK + " ");
    }
  }

  @Test
  public void impactListsWhatIsReadAndWritten() throws Exception {
    try (var database = new TestPostgres("db")) {
      loader(database, "dwh");
      List<DatabaseImpact> impact = new ArrayList<>();
      canvas.meta.analyseImpact(impact, null);

      assertThat(impact)
          .map(line -> line.getTypeDesc() + " " + line.getDatabaseName() + " " + line.getField())
          .contains("Read shop v", "Write dwh v", "Update dwh v");
    }
  }

  @Test
  public void connectionByVariableRunsAndKeepsAllConnectionsInUse() throws Exception {
    try (var database = new TestPostgres("db")) {
      LadleMeta loader = Canvas.ladle(loader(database, "${TARGET}"));
      database.execute("insert into s values (1, 'a', '2024-01-01')");
      canvas.meta.setVariable("TARGET", "dwh");
      canvas.run();

      assertThat(database.value("select v from t")).isEqualTo("a");
      assertThat(loader.getUsedDatabaseConnections()).hasSize(3);
    }
  }

  @Test
  public void bothConnectionsCountAsUsed() throws Exception {
    try (var database = new TestPostgres("db")) {
      assertThat(Canvas.ladle(loader(database, "dwh")).getUsedDatabaseConnections())
          .extracting(DatabaseMeta::getName)
          .containsExactly("shop", "dwh");
    }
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
  @SuppressWarnings("deprecation")
  public void fieldsAlsoComeFromTheOnlyFormThatKettle11Calls() throws Exception {
    StepMeta filter = canvas.filter("<action>flag</action>");
    canvas.hops(canvas.csv("csv", false), filter);
    RowMetaInterface row = canvas.meta.getPrevStepFields(filter);

    filter.getStepMetaInterface().getFields(row, "filter", null, null, canvas.meta);

    assertThat(row.getFieldNames()).containsExactly("id", "ts", "is_duplicate", "duplicate_reason");
  }

  @Test
  public void targetIsAlsoClearedWhereKettleDoesNotSayWhichHopItRemoved() throws Exception {
    StepMeta filter = canvas.filter("<action>route</action><discard_to>gone</discard_to>");
    canvas.hops(filter, canvas.dummy("gone")).meta.getTransHop(0).setEnabled(false);
    assertThat(filter.getStepMetaInterface().cleanAfterHopFromRemove()).isFalse();

    canvas.meta.removeTransHop(0);

    assertThat(filter.getStepMetaInterface().cleanAfterHopFromRemove()).isTrue();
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
