package org.pentaho.di.core;

public class DBCache {
  public static native DBCache getInstance();

  public native void clear(String connection);
}
