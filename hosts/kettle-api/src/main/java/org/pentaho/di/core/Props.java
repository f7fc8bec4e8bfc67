package org.pentaho.di.core;

public class Props {
  public static final int WIDGET_STYLE_FIXED = 1;

  public static final int WIDGET_STYLE_TAB = 5;
}
