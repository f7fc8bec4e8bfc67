package org.pentaho.di.core.row;

import org.pentaho.di.core.exception.KettleValueException;

public interface ValueMetaInterface {
  int TYPE_NUMBER = 1;

  int TYPE_STRING = 2;

  int TYPE_DATE = 3;

  int TYPE_BOOLEAN = 4;

  int TYPE_INTEGER = 5;

  int TYPE_BIGNUMBER = 6;

  int TYPE_SERIALIZABLE = 7;

  int TYPE_BINARY = 8;

  int TYPE_TIMESTAMP = 9;

  int TYPE_INET = 10;

  int STORAGE_TYPE_NORMAL = 0;

  String getName();

  void setName(String name);

  int getType();

  int getStorageType();

  ValueMetaInterface getStorageMetadata();

  Object[] getIndex();

  String getConversionMask();

  String getDecimalSymbol();

  String getGroupingSymbol();

  String getCurrencySymbol();

  String getStringEncoding();

  void setOrigin(String step);

  Object convertToNormalStorageType(Object stored) throws KettleValueException;

  ValueMetaInterface clone();
}
