package org.pentaho.di.i18n;

import java.util.Locale;

public class LanguageChoice {
  public static final native LanguageChoice getInstance();

  public native Locale getDefaultLocale();
}
