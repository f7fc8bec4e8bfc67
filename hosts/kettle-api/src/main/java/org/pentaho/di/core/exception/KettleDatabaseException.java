package org.pentaho.di.core.exception;

public class KettleDatabaseException extends KettleException {}
