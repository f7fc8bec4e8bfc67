package org.ladle.hop;

import java.sql.Connection;
import java.sql.SQLException;
import org.apache.hop.core.database.Database;
import org.apache.hop.core.database.DatabaseMeta;
import org.apache.hop.core.encryption.Encr;
import org.apache.hop.core.exception.HopException;
import org.apache.hop.core.logging.LoggingObject;
import org.apache.hop.core.variables.IVariables;
import org.apache.hop.metadata.api.IHopMetadataProvider;
import org.ladle.core.LadleException;
import org.ladle.core.step.Connector;

/** One of Hop's relational connections. It is read from the metadata only when it is opened. */
record HopConnector(String name, IVariables variables, IHopMetadataProvider metadata)
    implements Connector {
  private static final String HIDDEN = "***";

  @Override
  public Connection open() throws SQLException {
    DatabaseMeta definition;
    try {
      definition = metadata.getSerializer(DatabaseMeta.class).load(name);
    } catch (HopException e) {
      throw failure(e, "");
    }
    try {
      Database database = new Database(new LoggingObject(name), variables, definition);
      // A transactional pipeline would hand out one connection to all its transforms.
      database.setConnectionGroup(null);
      database.connect();
      return database.getConnection();
    } catch (HopException e) {
      String password = variables.resolve(definition.getPassword());
      throw failure(e, password == null ? "" : Encr.decryptPasswordOptionallyEncrypted(password));
    }
  }

  /** The driver's own words, without Hop's wrappers. No cause is kept: it may quote the URL. */
  private static SQLException failure(HopException failure, String password) {
    Throwable cause = failure;
    while (!(cause instanceof SQLException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    String text = LadleException.describe(cause instanceof SQLException ? cause : failure);
    text = text.replaceAll("(?i)(password|pwd)=[^&;\\s]*", "$1=" + HIDDEN);
    return new SQLException(
        password.isEmpty() ? text : text.replace(password, HIDDEN),
        cause instanceof SQLException sql ? sql.getSQLState() : null);
  }
}
