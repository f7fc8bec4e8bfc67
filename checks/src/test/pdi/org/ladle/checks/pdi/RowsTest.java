package org.ladle.checks.pdi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;
import org.ladle.database.TestPostgres;
import org.ladle.database.Waiting;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.row.RowMeta;
import org.pentaho.di.core.row.ValueMetaInterface;
import org.pentaho.di.core.row.value.ValueMetaInteger;
import org.pentaho.di.core.row.value.ValueMetaString;
import org.pentaho.di.partition.PartitionSchema;
import org.pentaho.di.trans.ModPartitioner;
import org.pentaho.di.trans.RowProducer;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.StepPartitioningMeta;

public class RowsTest {
  private static final String ROUTE = "<action>route</action><discard_to>gone</discard_to>";

  @Rule public final Timeout hang = Timeout.seconds(180);
  private final Canvas canvas = new Canvas();

  @Test
  public void lazyValuesCompareByValueAndStayReadable() throws Exception {
    canvas
        .hops(
            canvas.csv("csv", true, "01,5", "1,4", "2,9"), canvas.filter(""), canvas.dummy("kept"))
        .run();

    assertThat(canvas.rows("kept")).containsExactly("id=1 ts=5", "id=2 ts=9");
  }

  @Test
  public void discardedRowsGoOnlyToTheirStepInTheDeclaredLayout() throws Exception {
    StepMeta filter = canvas.filter(ROUTE);
    StepMeta gone = canvas.dummy("gone");
    gone.setCopies(2);
    canvas
        .hops(filter, gone)
        .hops(
            canvas.csv("csv", true, "1,5", "1,4", "2,9", "2,8", "3,1"),
            filter,
            canvas.dummy("kept"))
        .run();

    assertThat(canvas.rows("kept")).containsExactly("id=1 ts=5", "id=2 ts=9", "id=3 ts=1");
    assertThat(canvas.rows("gone"))
        .containsExactlyInAnyOrder(
            "id=1 ts=4 duplicate_reason=duplicate", "id=2 ts=8 duplicate_reason=duplicate");
    assertThat(canvas.meta.getPrevStepFields("gone").getFieldNames())
        .containsExactly("id", "ts", "duplicate_reason");
    assertThat(canvas.meta.getPrevStepFields("kept").getFieldNames()).containsExactly("id", "ts");
    assertThat(canvas.running("filter").getLinesWritten()).isEqualTo(5);
  }

  @Test
  public void indexedValuesCompareByValue() throws Exception {
    canvas
        .hops(canvas.add("in", "Injector", ""), canvas.filter(""), canvas.dummy("kept"))
        .prepare();
    ValueMetaInterface id = new ValueMetaString("id");
    id.setStorageType(ValueMetaInterface.STORAGE_TYPE_INDEXED);
    id.setIndex(new Object[] {"a", "a", "b"});
    RowMeta layout = new RowMeta();
    layout.addValueMeta(id);
    layout.addValueMeta(new ValueMetaInteger("ts"));
    RowProducer producer = canvas.trans.addRowProducer("in", 0);
    for (int index = 0; index < 3; index++) {
      producer.putRow(layout, new Object[] {index, 9L - index});
    }
    producer.finished();

    assertThat(canvas.finish().rows("kept")).containsExactly("id=a ts=9", "id=b ts=7");
  }

  @Test
  public void sortedRowsPassInOrderWithoutWaitingForMore() throws Exception {
    canvas
        .hops(canvas.add("in", "Injector", ""), canvas.filter(""), canvas.dummy("kept"))
        .prepare();
    RowMeta layout = new RowMeta();
    layout.addValueMeta(new ValueMetaInteger("id"));
    layout.addValueMeta(new ValueMetaInteger("ts"));
    RowProducer producer = canvas.trans.addRowProducer("in", 0);
    canvas.trans.startThreads();
    List<String> sent = new ArrayList<>();
    for (int rows : new int[] {1, 3, 2500, 1}) {
      for (int i = 0; i < rows; i++) {
        producer.putRow(layout, new Object[] {(long) sent.size(), 5L});
        sent.add("id=" + sent.size() + " ts=5");
      }
      Waiting.until("all rows so far have passed", () -> canvas.rows("kept").size() == sent.size());
    }
    producer.finished();
    canvas.trans.waitUntilFinished();
    assertThat(canvas.rows("kept")).isEqualTo(sent);
  }

  @Test
  public void hopsThatStoreTheirValuesDifferentlyAreRefused() throws Exception {
    StepMeta filter = canvas.filter("<input_order>unsorted</input_order>");
    canvas
        .hops(canvas.csv("lazy", true, "1,5"), filter)
        .hops(canvas.csv("plain", false, "1,6"), filter)
        .run();

    assertThat(canvas.trans.getErrors()).isPositive();
    assertThat(canvas.log()).contains("lazy conversion");
  }

  @Test
  public void badSettingsFailTogetherBeforeARowMoves() throws Exception {
    canvas.hops(
        canvas.csv("csv", false, "1,5"),
        canvas.add(
            "filter",
            "SortedDuplicateFilter",
            "<timestamp_field>changed</timestamp_field><keys><key><name>id</name></key></keys><action>${WHAT}</action>"));

    assertThat(canvas.refusal()).contains("timestamp_field", "changed", "${WHAT}");
    assertThat(canvas.running("csv").getLinesWritten()).isZero();
  }

  @Test
  public void columnAddedSinceKettleCachedTheQueryIsFound() throws Exception {
    try (var database = new TestPostgres("db")) {
      database.execute("create table t as select 1 as id");
      canvas.meta.addDatabase(Canvas.connection("db", database));
      StepMeta input =
          canvas.add(
              "in",
              "TableInput",
              "<connection>db</connection><sql>select * from t</sql><limit>0</limit>");
      canvas.hops(input, canvas.filter(""), canvas.dummy("kept"));
      canvas.meta.getStepFields(input);
      database.execute("alter table t add ts int default 7");
      assertThat(canvas.meta.getPrevStepFields("filter").getFieldNames()).containsExactly("id");

      assertThat(canvas.run().rows("kept")).containsExactly("id=1 ts=7");
    }
  }

  @Test
  public void copiesAreRefusedUnlessPartitionedOnTheKey() throws Exception {
    StepMeta filter = canvas.filter("");
    filter.setCopies(2);
    canvas.hops(canvas.csv("csv", false, "1,5"), filter);

    assertThat(canvas.refusal()).containsIgnoringCase("partition");
  }

  @Test
  public void partitionedCopiesKeepWhatOneCopyKeeps() throws Exception {
    canvas
        .hops(
            canvas.csv("csv", false, "1,5", "1,4", "2,9", "2,8", "3,1"),
            partitioned(canvas.filter(""), "id"),
            canvas.dummy("kept"))
        .run();

    assertThat(canvas.rows("kept"))
        .containsExactlyInAnyOrder("id=1 ts=5", "id=2 ts=9", "id=3 ts=1");
  }

  @Test
  public void lanesThatAnEarlierStepFilledByAnotherFieldAreRefused() throws Exception {
    canvas.hops(
        canvas.csv("csv", false, "1,5", "1,4"),
        partitioned(canvas.dummy("lanes"), "ts"),
        partitioned(canvas.filter(""), "id"));

    assertThat(canvas.refusal()).containsIgnoringCase("partition");
  }

  @Test
  public void targetHopBesideAPartitionedStepIsRefused() throws Exception {
    StepMeta filter = canvas.filter(ROUTE);
    canvas
        .hops(filter, canvas.dummy("gone"))
        .hops(canvas.csv("csv", false, "1,5"), filter, partitioned(canvas.dummy("kept"), "id"));

    assertThat(canvas.refusal()).contains("Put a Dummy step between them");
  }

  private static StepMeta partitioned(StepMeta step, String field) throws KettleException {
    var partitioning =
        new StepPartitioningMeta("ModPartitioner", new PartitionSchema("two", List.of("a", "b")));
    ((ModPartitioner) partitioning.getPartitioner()).setFieldName(field);
    step.setStepPartitioningMeta(partitioning);
    return step;
  }
}
