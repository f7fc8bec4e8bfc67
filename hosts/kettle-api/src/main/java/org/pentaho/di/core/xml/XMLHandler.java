package org.pentaho.di.core.xml;

import org.pentaho.di.core.exception.KettleXMLException;
import org.w3c.dom.Node;

public class XMLHandler {
  public static native Node loadXMLString(String xml, String tag) throws KettleXMLException;
}
