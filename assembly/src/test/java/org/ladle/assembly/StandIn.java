package org.ladle.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.hop.core.annotations.Transform;
import org.apache.hop.core.exception.HopException;
import org.apache.hop.core.exception.HopPluginException;
import org.apache.hop.core.row.IRowMeta;
import org.apache.hop.core.row.IValueMeta;
import org.apache.hop.core.row.RowMeta;
import org.apache.hop.core.row.value.ValueMetaFactory;
import org.apache.hop.core.variables.IVariables;
import org.apache.hop.core.xml.XmlHandler;
import org.apache.hop.metadata.api.IHopMetadataProvider;
import org.apache.hop.pipeline.Pipeline;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.transform.BaseTransform;
import org.apache.hop.pipeline.transform.BaseTransformMeta;
import org.apache.hop.pipeline.transform.ITransform;
import org.apache.hop.pipeline.transform.ITransformData;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.apache.hop.pipeline.transforms.dummy.DummyData;
import org.w3c.dom.Node;

/** Hop's stock transforms are not on Maven Central. These do the little that {@link Flow} asks. */
public abstract class StandIn extends BaseTransformMeta<ITransform, ITransformData> {
  Node settings;

  abstract void run(ITransform transform, Pipeline pipeline) throws HopException, IOException;

  @Override
  public void loadXml(Node node, IHopMetadataProvider metadata) {
    settings = node;
  }

  @Override
  public ITransformData createTransformData() {
    return new DummyData();
  }

  @Override
  public ITransform createTransform(
      TransformMeta own, ITransformData state, int copy, PipelineMeta layout, Pipeline pipeline) {
    return new BaseTransform<>(own, this, state, copy, layout, pipeline) {
      @Override
      public boolean processRow() throws HopException {
        try {
          run(this, pipeline);
        } catch (IOException e) {
          throw new HopException(e);
        }
        setOutputDone();
        return false;
      }
    };
  }

  static IRowMeta incoming(ITransform transform) {
    return ((BaseTransform<?, ?>) transform).getInputRowMeta();
  }

  /** Always converts lazily. */
  @Transform(id = "CsvInput", name = "CsvInput")
  public static final class CsvInput extends StandIn {
    @Override
    public void getFields(
        IRowMeta row,
        String name,
        IRowMeta[] info,
        TransformMeta next,
        IVariables variables,
        IHopMetadataProvider metadata) {
      row.addRowMeta(fields());
    }

    private IRowMeta fields() {
      IRowMeta row = new RowMeta();
      for (Node field : XmlHandler.getNodes(XmlHandler.getSubNode(settings, "fields"), "field")) {
        try {
          IValueMeta value =
              ValueMetaFactory.createValueMeta(
                  XmlHandler.getTagValue(field, "name"),
                  ValueMetaFactory.getIdForValueMeta(XmlHandler.getTagValue(field, "type")));
          value.setConversionMask(XmlHandler.getTagValue(field, "format"));
          value.setStorageMetadata(ValueMetaFactory.cloneValueMeta(value, IValueMeta.TYPE_STRING));
          value.setStorageType(IValueMeta.STORAGE_TYPE_BINARY_STRING);
          row.addValueMeta(value);
        } catch (HopPluginException e) {
          throw new IllegalArgumentException(e);
        }
      }
      return row;
    }

    @Override
    void run(ITransform transform, Pipeline pipeline) throws HopException, IOException {
      IRowMeta fields = fields();
      for (String line :
          Files.readAllLines(Path.of(XmlHandler.getTagValue(settings, "filename")))) {
        if (transform.isStopped()) {
          return;
        }
        transform.putRow(
            fields, Stream.of(line.split("\\|", -1)).map(v -> v.getBytes(UTF_8)).toArray());
      }
    }
  }

  @Transform(id = "TextFileOutput", name = "TextFileOutput")
  public static final class TextFileOutput extends StandIn {
    @Override
    void run(ITransform transform, Pipeline pipeline) throws HopException, IOException {
      try (var out = new PrintWriter(XmlHandler.getTagValue(settings, "file", "name"), UTF_8)) {
        for (Object[] row = transform.getRow(); row != null; row = transform.getRow()) {
          if (transform.getLinesRead() == 1) {
            out.println(String.join("|", incoming(transform).getFieldNames()));
          }
          StringJoiner line = new StringJoiner("|");
          for (int i = 0; i < incoming(transform).size(); i++) {
            String text = incoming(transform).getString(row, i);
            line.add(text == null ? "" : text);
          }
          out.println(line);
          transform.putRow(incoming(transform), row);
        }
      }
    }
  }

  @Transform(id = "Abort", name = "Abort")
  public static final class Abort extends StandIn {
    @Override
    void run(ITransform transform, Pipeline pipeline) throws HopException {
      for (Object[] row = transform.getRow(); row != null; row = transform.getRow()) {
        transform.putRow(incoming(transform), row);
        if (transform.getLinesRead() == 2) {
          switch (Flow.Ending.valueOf(XmlHandler.getTagValue(settings, "abort_option"))) {
            case ABORT_WITH_ERROR -> throw new HopException("Aborted");
            case ABORT -> pipeline.stopAll();
            case SAFE_STOP -> pipeline.safeStop();
          }
        }
      }
    }
  }
}
