package org.pentaho.di.trans.step;

import java.util.List;
import org.pentaho.di.trans.step.errorhandling.StreamInterface;

public interface StepIOMetaInterface {
  List<StreamInterface> getTargetStreams();
}
