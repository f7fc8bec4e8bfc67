package org.pentaho.di.trans.step;

public interface StepDataInterface {}
