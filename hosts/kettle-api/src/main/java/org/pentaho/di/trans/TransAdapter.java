package org.pentaho.di.trans;

import org.pentaho.di.core.exception.KettleException;

public class TransAdapter implements TransListener {
  @Override
  public native void transFinished(Trans trans) throws KettleException;
}
