package org.ladle.incremental;

import static org.junit.Assume.assumeTrue;

import java.io.File;
import org.junit.rules.ExternalResource;
import org.ladle.database.TestPostgres;
import org.ladle.database.TestServer;

/** A site whose source and target each have a server to themselves. */
final class TwoServers extends ExternalResource {
  Site site;
  private TestServer source;
  private TestServer target;

  @Override
  protected void before() {
    assumeTrue("Killing a server needs a Unix", File.separatorChar == '/');
    source = new TestServer();
    target = new TestServer();
    site = new Site(new TestPostgres("src", source), new TestPostgres("dwh", target));
  }

  TestServer server(boolean ofSource) {
    return ofSource ? source : target;
  }

  void restart(boolean ofSource) {
    server(ofSource).start();
    (ofSource ? site.source : site.target).reconnect();
  }

  @Override
  protected void after() {
    try {
      site.close();
    } finally {
      source.close();
      target.close();
    }
  }
}
