package org.pentaho.di.core.logging;

public interface LogChannelInterface {
  void logError(String line);
}
