package org.ladle.database.postgres;

import static org.ladle.database.postgres.PostgresSyntax.SQL;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ladle.database.dialect.BulkCopy;
import org.ladle.database.dialect.Catalog;
import org.ladle.database.dialect.ChangeLog;
import org.ladle.database.dialect.Database;
import org.ladle.database.dialect.Dialect;
import org.ladle.database.dialect.Optimizer;
import org.ladle.database.dialect.SourceDialect;
import org.ladle.database.dialect.TargetDialect;
import org.ladle.database.session.Protocol;
import org.ladle.database.session.Session;
import org.ladle.database.sql.ChecksumSyntax;
import org.ladle.database.sql.Syntax;
import org.ladle.database.type.ColumnType;
import org.ladle.database.type.Conversion;

/** PostgreSQL, through the host's own driver. A server before 12 is only a source. */
public final class PostgresDialect implements Dialect {
  private final Server server;
  private final boolean isCurrent;
  private final Syntax syntax;
  private final PostgresProtocol protocol;

  public PostgresDialect(DatabaseMetaData database) throws SQLException {
    server = new Server(database);
    isCurrent = server.has(Server.Feature.EVERYTHING);
    syntax = server.has(Server.Feature.BASICS) ? SQL : new RedshiftSyntax(database);
    protocol = new PostgresProtocol(server);
  }

  @Override
  public String product() {
    return server.name();
  }

  @Override
  public Syntax syntax() {
    return syntax;
  }

  @Override
  public Protocol protocol() {
    return protocol;
  }

  @Override
  public Catalog catalog(Session session, Optional<String> preferredSchema) {
    return isCurrent
        ? new PostgresCatalog(session, server, preferredSchema)
        : new OldCatalog(session, server, syntax, preferredSchema);
  }

  @Override
  public SourceDialect source(Session session) {
    return new PostgresSource(session, protocol);
  }

  @Override
  public Optional<TargetDialect> target(Database session) {
    return isCurrent
        ? Optional.of(new PostgresTarget(session, protocol, catalog(session, Optional.empty())))
        : Optional.empty();
  }

  @Override
  public Optimizer optimizer(Session session) {
    return isCurrent ? new PostgresOptimizer(session) : Dialect.super.optimizer(session);
  }

  @Override
  public Optional<BulkCopy> bulkCopy(Session session) {
    return isCurrent ? Optional.of(new Copy(session, protocol)) : Optional.empty();
  }

  @Override
  public List<ChecksumSyntax> checksums() {
    return isCurrent
        ? Arrays.asList(new NativeChecksums(), new PostgresChecksums())
        : Collections.emptyList();
  }

  @Override
  public boolean readsOneSnapshot() {
    return true;
  }

  @Override
  public Optional<Conversion> conversion(ColumnType from, ColumnType to) {
    return to.fromServer(from);
  }

  @Override
  public Optional<ChangeLog> changeLog(Session session, ChangeLog.Follower follower) {
    return isCurrent
        ? Optional.of(new PostgresLog(session, new Copy(session, protocol), follower))
        : Optional.empty();
  }
}
