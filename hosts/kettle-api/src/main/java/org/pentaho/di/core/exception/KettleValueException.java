package org.pentaho.di.core.exception;

public class KettleValueException extends KettleException {}
