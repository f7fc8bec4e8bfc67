package org.pentaho.di.repository;

import java.util.List;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.exception.KettleException;

public interface Repository {
  String getStepAttributeString(ObjectId step, String code) throws KettleException;

  void saveStepAttribute(ObjectId transformation, ObjectId step, String code, String value)
      throws KettleException;

  DatabaseMeta loadDatabaseMetaFromStepAttribute(
      ObjectId step, String code, List<DatabaseMeta> databases) throws KettleException;

  void saveDatabaseMetaStepAttribute(
      ObjectId transformation, ObjectId step, String code, DatabaseMeta database)
      throws KettleException;

  void insertStepDatabase(ObjectId transformation, ObjectId step, ObjectId database)
      throws KettleException;
}
