package org.ladle.hop;

import java.util.Optional;
import java.util.Set;
import org.apache.hop.core.exception.HopTransformException;
import org.apache.hop.core.row.IRowMeta;
import org.apache.hop.core.variables.IVariables;
import org.apache.hop.i18n.LanguageChoice;
import org.apache.hop.metadata.api.IHopMetadataProvider;
import org.apache.hop.pipeline.Pipeline;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.transform.BaseTransformMeta;
import org.apache.hop.pipeline.transform.ITransform;
import org.apache.hop.pipeline.transform.ITransformData;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.Messages;
import org.ladle.core.row.RowLayout;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;
import org.ladle.core.setting.SettingsXml;
import org.ladle.core.step.Step;
import org.w3c.dom.Node;

/** Any Ladle step as a Hop transform's metadata. A subclass only names its step. */
abstract class LadleMeta extends BaseTransformMeta<ITransform, ITransformData> {
  /**
   * Hop loads a JDBC driver in the class loader of its database plugin. COPY needs the driver's own
   * classes, so every Ladle transform joins the loader of the PostgreSQL plugin.
   */
  static final String CLASS_LOADER_GROUP = "postgres-db";

  static final Messages MESSAGES = Messages.of(LadleMeta.class);

  /** What Hop writes into a transform's element, and what its Kettle importer leaves there. */
  private static final Set<String> HOST_ELEMENTS =
      Set.of(
          "name",
          "type",
          "description",
          "distribute",
          "custom_distribution",
          "copies",
          "partitioning",
          "target_transform_partitioning",
          "attributes",
          "GUI",
          "cluster_schema",
          "remotesteps");

  static {
    Messages.follow(() -> LanguageChoice.getInstance().getDefaultLocale());
  }

  private final Step step;
  private SettingValues values = SettingValues.EMPTY;

  LadleMeta(Step step) {
    this.step = step;
  }

  Step step() {
    return step;
  }

  Settings settings(IVariables variables) {
    return new Settings(step.form(), values, variables::getVariable);
  }

  @Override
  public String getXml() {
    return SettingsXml.write(step.form(), values);
  }

  @Override
  public void loadXml(Node transformNode, IHopMetadataProvider metadata) {
    values = SettingsXml.read(step.form(), transformNode, HOST_ELEMENTS);
  }

  @Override
  public void getFields(
      PipelineMeta pipeline,
      IRowMeta row,
      String name,
      IRowMeta[] info,
      @Nullable TransformMeta next,
      IVariables variables,
      IHopMetadataProvider metadata)
      throws HopTransformException {
    RowLayout input = HopRows.layout(row);
    var surroundings =
        new HopSurroundings(pipeline, getParentTransformMeta(), variables, metadata, input);
    try {
      RowLayout output =
          step.output(surroundings, input, Optional.ofNullable(next).map(TransformMeta::getName));
      row.setValueMetaList(HopRows.rowMeta(output, name).getValueMetaList());
    } catch (LadleException e) {
      throw new HopTransformException(LadleException.describe(e), e);
    }
  }

  @Override
  public void getFields(
      IRowMeta row,
      String name,
      IRowMeta[] info,
      @Nullable TransformMeta next,
      IVariables variables,
      IHopMetadataProvider metadata)
      throws HopTransformException {
    PipelineMeta pipeline = getParentTransformMeta().getParentPipelineMeta();
    getFields(pipeline, row, name, info, next, variables, metadata);
  }

  @Override
  public boolean supportsErrorHandling() {
    return step.rejectsRows();
  }

  @Override
  public ITransformData createTransformData() {
    return new LadleTransform.Data();
  }

  @Override
  public ITransform createTransform(
      TransformMeta transform,
      ITransformData data,
      int copy,
      PipelineMeta pipelineMeta,
      Pipeline pipeline) {
    return new LadleTransform(transform, this, data, copy, pipelineMeta, pipeline);
  }
}
