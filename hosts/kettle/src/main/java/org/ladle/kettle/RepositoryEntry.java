package org.ladle.kettle;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.xml.XMLHandler;
import org.pentaho.di.repository.ObjectId;
import org.pentaho.di.repository.Repository;
import org.w3c.dom.Node;

/**
 * A step's attributes in a repository: its settings as the XML of a file, and a reference to each
 * connection, which may be renamed there while the transformation is closed.
 */
final class RepositoryEntry {
  private static final String SETTINGS = "settings";
  private static final String CONNECTION = "connection_";
  private static final String CONNECTION_NAME = "connection_name_";

  private final Repository repository;
  private final ObjectId step;

  RepositoryEntry(Repository repository, ObjectId step) {
    this.repository = repository;
    this.step = step;
  }

  void save(ObjectId transformation, String xml, Map<String, DatabaseMeta> connections)
      throws KettleException {
    repository.saveStepAttribute(transformation, step, SETTINGS, xml);
    int number = 0;
    for (Map.Entry<String, DatabaseMeta> named : connections.entrySet()) {
      DatabaseMeta connection = named.getValue();
      repository.saveStepAttribute(transformation, step, CONNECTION_NAME + number, named.getKey());
      repository.saveDatabaseMetaStepAttribute(
          transformation, step, CONNECTION + number, connection);
      if (connection.getObjectId() != null) {
        repository.insertStepDatabase(transformation, step, connection.getObjectId());
      }
      number++;
    }
  }

  Node settings() throws KettleException {
    String xml = Objects.toString(repository.getStepAttributeString(step, SETTINGS), "");
    return XMLHandler.loadXMLString("<step>" + xml + "</step>", "step");
  }

  /** The connections by the names that they had when the step was saved. */
  Map<String, DatabaseMeta> connections(List<DatabaseMeta> databases) throws KettleException {
    Map<String, DatabaseMeta> connections = new LinkedHashMap<>();
    for (int number = 0; ; number++) {
      String name = repository.getStepAttributeString(step, CONNECTION_NAME + number);
      if (name == null || name.isEmpty()) {
        return connections;
      }
      DatabaseMeta connection =
          repository.loadDatabaseMetaFromStepAttribute(step, CONNECTION + number, databases);
      if (connection != null) {
        connections.put(name, connection);
      }
    }
  }
}
