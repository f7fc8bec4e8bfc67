package org.pentaho.di.trans.step;

public abstract class BaseStepData implements StepDataInterface {}
