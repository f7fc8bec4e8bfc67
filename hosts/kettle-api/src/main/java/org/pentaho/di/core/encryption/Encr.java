package org.pentaho.di.core.encryption;

public class Encr {
  public static final native String decryptPasswordOptionallyEncrypted(String password);
}
