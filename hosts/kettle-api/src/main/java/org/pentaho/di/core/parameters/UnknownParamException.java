package org.pentaho.di.core.parameters;

import org.pentaho.di.core.exception.KettleException;

public class UnknownParamException extends KettleException {}
