package org.pentaho.di.core.gui;

public class Point {
  public int x;

  public int y;
}
