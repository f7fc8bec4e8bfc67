package org.ladle.checks.pdi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.ladle.database.TestPostgres;
import org.ladle.kettle.LadleMeta;
import org.pentaho.di.core.KettleEnvironment;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.logging.KettleLogStore;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.row.ValueMetaInterface;
import org.pentaho.di.core.xml.XMLHandler;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransHopMeta;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.RowAdapter;
import org.pentaho.di.trans.step.StepInterface;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.StepMetaDataCombi;
import org.pentaho.di.trans.step.StepMetaInterface;
import org.pentaho.di.trans.steps.dummytrans.DummyTransMeta;
import org.pentaho.metastore.api.IMetaStore;

/** A transformation as a test draws it, and what its run left. */
final class Canvas {
  private static final AtomicInteger DRAWN = new AtomicInteger();

  static {
    try {
      KettleEnvironment.init(false);
    } catch (KettleException e) {
      throw new IllegalStateException(e);
    }
  }

  final TransMeta meta = new TransMeta();
  private final Map<String, List<String>> read = new HashMap<>();
  Trans trans;

  Canvas() {
    // Kettle gives transformations of one name one log.
    meta.setName("test " + DRAWN.incrementAndGet());
  }

  StepMeta add(String name, StepMetaInterface step) {
    StepMeta added = new StepMeta(name, step);
    added.setDraw(true);
    meta.addStep(added);
    return added;
  }

  StepMeta add(String name, String type, String settings) throws KettleException {
    String xml =
        "<step><name>%s</name><type>%s</type><copies>1</copies>%s<GUI><draw>Y</draw></GUI></step>"
            .formatted(name, type, settings);
    StepMeta added =
        new StepMeta(XMLHandler.loadXMLString(xml, "step"), meta.getDatabases(), (IMetaStore) null);
    meta.addStep(added);
    return added;
  }

  StepMeta dummy(String name) {
    return add(name, new DummyTransMeta());
  }

  /** A filter by the key id and the timestamp ts. */
  StepMeta filter(String more) throws KettleException {
    return add(
        "filter",
        "SortedDuplicateFilter",
        "<timestamp_field>ts</timestamp_field><keys><key><name>id</name></key></keys>" + more);
  }

  /** A step that reads the Integer fields id and ts from lines such as "1,5". */
  StepMeta csv(String name, boolean lazy, String... lines) throws Exception {
    Path file = Files.createTempFile(Path.of(System.getProperty("KETTLE_HOME")), name, ".csv");
    Files.write(file, List.of(lines));
    String field = "<field><name>%s</name><type>Integer</type><format>#</format></field>";
    return add(
        name,
        "CsvInput",
        "<filename>%s</filename><separator>,</separator><header>N</header><buffer_size>5000</buffer_size><lazy_conversion>%s</lazy_conversion><fields>%s</fields>"
            .formatted(file, lazy ? "Y" : "N", field.formatted("id") + field.formatted("ts")));
  }

  /** A step that gives rows until it is stopped. */
  StepMeta endless(String name) throws KettleException {
    return add(
        name,
        "RowGenerator",
        "<limit>9000000000000</limit><fields><field><name>id</name><type>Integer</type><nullif>1</nullif></field></fields>");
  }

  Canvas hops(StepMeta... path) {
    for (int i = 1; i < path.length; i++) {
      meta.addTransHop(new TransHopMeta(path[i - 1], path[i]));
    }
    return this;
  }

  Canvas prepare() throws KettleException {
    trans = trans == null ? new Trans(meta) : trans;
    trans.prepareExecution(null);
    for (StepMetaDataCombi copy : trans.getSteps()) {
      if (copy.meta instanceof DummyTransMeta) {
        List<String> rows =
            read.computeIfAbsent(
                copy.stepname, name -> Collections.synchronizedList(new ArrayList<>()));
        copy.step.addRowListener(
            new RowAdapter() {
              @Override
              public void rowReadEvent(RowMetaInterface layout, Object[] row) {
                rows.add(text(layout, row));
              }
            });
      }
    }
    return this;
  }

  Canvas finish() throws KettleException {
    trans.startThreads();
    trans.waitUntilFinished();
    return this;
  }

  Canvas run() throws KettleException {
    return prepare().finish();
  }

  /** The rows that a Dummy step read, as "name=value" lists. */
  List<String> rows(String dummy) {
    return read.get(dummy);
  }

  StepInterface running(String name) {
    return trans.getStepInterface(name, 0);
  }

  String log() {
    return KettleLogStore.getAppender().getBuffer(trans.getLogChannelId(), false).toString();
  }

  /** The log of a run that must not get past its start. */
  String refusal() {
    assertThatThrownBy(this::prepare).isInstanceOf(KettleException.class);
    return log();
  }

  static LadleMeta ladle(StepMeta step) {
    return (LadleMeta) step.getStepMetaInterface();
  }

  static DatabaseMeta connection(String name, TestPostgres database) {
    return new DatabaseMeta(
        name,
        "POSTGRESQL",
        "Native",
        "127.0.0.1",
        database.database(),
        String.valueOf(database.port()),
        "postgres",
        "");
  }

  private static String text(RowMetaInterface layout, Object[] row) {
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < layout.size(); i++) {
      try {
        ValueMetaInterface field = layout.getValueMeta(i);
        cells.add(field.getName() + "=" + field.convertToNormalStorageType(row[i]));
      } catch (KettleException e) {
        throw new IllegalStateException(e);
      }
    }
    return String.join(" ", cells);
  }
}
