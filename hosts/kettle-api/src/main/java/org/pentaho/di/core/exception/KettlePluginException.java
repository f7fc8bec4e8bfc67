package org.pentaho.di.core.exception;

public class KettlePluginException extends KettleException {}
