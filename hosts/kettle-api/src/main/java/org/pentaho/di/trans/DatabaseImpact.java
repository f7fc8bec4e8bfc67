package org.pentaho.di.trans;

public class DatabaseImpact {
  public static final int TYPE_IMPACT_READ = 1;

  public static final int TYPE_IMPACT_WRITE = 2;

  public static final int TYPE_IMPACT_DELETE = 5;

  public static final int TYPE_IMPACT_UPDATE = 6;

  public DatabaseImpact(
      int type,
      String transformation,
      String step,
      String database,
      String table,
      String column,
      String field,
      String fieldOrigin,
      String sql,
      String remark) {}
}
