package org.pentaho.di.ui.util;

import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;

public class HelpUtils {
  public static native Button createHelpButton(
      Composite parent, String title, String url, String header);
}
