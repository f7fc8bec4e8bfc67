package org.pentaho.di.core.plugins;

import java.net.URL;

public interface PluginInterface {
  String getName();

  URL getPluginDirectory();
}
