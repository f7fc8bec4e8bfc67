package org.pentaho.di.core.exception;

public class KettleException extends Exception {}
