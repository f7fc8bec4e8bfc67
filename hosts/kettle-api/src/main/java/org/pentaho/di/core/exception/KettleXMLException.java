package org.pentaho.di.core.exception;

public class KettleXMLException extends KettleException {}
