package org.ladle.hop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hop.core.HopEnvironment;
import org.apache.hop.core.exception.HopException;
import org.apache.hop.core.exception.HopTransformException;
import org.apache.hop.core.exception.HopValueException;
import org.apache.hop.core.logging.HopLogStore;
import org.apache.hop.core.row.IRowMeta;
import org.apache.hop.core.xml.XmlHandler;
import org.apache.hop.metadata.serializer.memory.MemoryMetadataProvider;
import org.apache.hop.partition.PartitionSchema;
import org.apache.hop.pipeline.ModPartitioner;
import org.apache.hop.pipeline.PipelineHopMeta;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.RowProducer;
import org.apache.hop.pipeline.engines.local.LocalPipelineEngine;
import org.apache.hop.pipeline.transform.RowAdapter;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.apache.hop.pipeline.transform.TransformPartitioningMeta;

/** A pipeline in this JVM's Hop, fed through Injectors and observed at every transform. */
final class Bench {
  private record Feed(String injector, IRowMeta rowMeta, List<Object[]> rows) {}

  final MemoryMetadataProvider metadata = new MemoryMetadataProvider();
  final PipelineMeta meta = new PipelineMeta();
  final LocalPipelineEngine engine;
  Runnable beforeStart = () -> {};
  private final List<Feed> feeds = new ArrayList<>();
  private final Map<String, List<String>> received = new ConcurrentHashMap<>();

  static {
    try {
      HopEnvironment.init();
    } catch (HopException e) {
      throw new IllegalStateException(e);
    }
  }

  Bench() {
    meta.setName("bench");
    meta.setMetadataProvider(metadata);
    engine = new LocalPipelineEngine(meta);
    engine.setMetadataProvider(metadata);
  }

  /** Adds a transform from its stored form, with hops from the transforms named last. */
  TransformMeta add(String name, String type, String settings, String... from) throws HopException {
    String xml =
        "<transform><name>%s</name><type>%s</type><copies>1</copies>%s</transform>"
            .formatted(name, type, settings);
    TransformMeta transform =
        new TransformMeta(XmlHandler.loadXmlString(xml, "transform"), metadata);
    meta.addTransform(transform);
    for (String previous : from) {
      meta.addPipelineHop(new PipelineHopMeta(meta.findTransform(previous), transform));
    }
    return transform;
  }

  void feed(String name, IRowMeta rowMeta, List<Object[]> rows) throws HopException {
    add(name, "Injector", "");
    feeds.add(new Feed(name, rowMeta, rows));
  }

  static void partition(TransformMeta transform, String field) throws HopException {
    var schema = new PartitionSchema("three", new ArrayList<>(List.of("a", "b", "c")));
    var partitioning = new TransformPartitioningMeta("ModPartitioner", schema);
    ((ModPartitioner) partitioning.getPartitioner()).setFieldName(field);
    transform.setTransformPartitioningMeta(partitioning);
  }

  /** Runs to the end, and says whether it went without an error. */
  boolean run() throws HopException {
    try {
      engine.prepareExecution();
    } catch (HopException refused) {
      return false;
    }
    engine
        .getTransforms()
        .forEach(c -> c.transform.addRowListener(new Tap(c.transformName, c.copy)));
    List<RowProducer> producers = new ArrayList<>();
    for (Feed feed : feeds) {
      RowProducer producer = engine.addRowProducer(feed.injector(), 0);
      feed.rows().forEach(row -> producer.putRow(feed.rowMeta(), row));
      producers.add(producer);
    }
    producers.forEach(RowProducer::finished);
    beforeStart.run();
    engine.startThreads();
    engine.waitUntilFinished();
    return engine.getErrors() == 0;
  }

  /** The rows that a transform, or its copy {@code NAME.0}, has read, with "|" between values. */
  List<String> received(String name) {
    return received.computeIfAbsent(name, n -> Collections.synchronizedList(new ArrayList<>()));
  }

  String log() {
    return HopLogStore.getAppender().getBuffer(engine.getLogChannelId(), false).toString();
  }

  private final class Tap extends RowAdapter {
    private final String name;
    private final int copy;

    Tap(String name, int copy) {
      this.name = name;
      this.copy = copy;
    }

    @Override
    public void rowReadEvent(IRowMeta rowMeta, Object[] row) throws HopTransformException {
      StringJoiner text = new StringJoiner("|");
      try {
        for (int i = 0; i < rowMeta.size(); i++) {
          text.add(String.valueOf(rowMeta.getValueMeta(i).convertToNormalStorageType(row[i])));
        }
      } catch (HopValueException e) {
        text.add("unreadable");
      }
      received(name).add(text.toString());
      received(name + "." + copy).add(text.toString());
    }
  }
}
