package org.ladle.assembly;

import org.apache.hop.core.database.DatabaseMetaPlugin;
import org.apache.hop.core.database.NoneDatabaseMeta;

/**
 * Stands in for Hop's PostgreSQL plugin, which is not on Maven Central. It has the same id and
 * class loader group, and can only connect. No zip holds it.
 */
@DatabaseMetaPlugin(
    type = "POSTGRESQL",
    typeDescription = "PostgreSQL",
    classLoaderGroup = "postgres-db")
public final class PostgresType extends NoneDatabaseMeta {
  @Override
  public String getDriverClass() {
    return "org.postgresql.Driver";
  }

  @Override
  public String getURL(String host, String port, String database) {
    return "jdbc:postgresql://" + host + ":" + port + "/" + database;
  }
}
