package org.ladle.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.junit.Test;

public class HopHostIT extends HostContract {
  public HopHostIT() {
    super(Runner.HOP);
  }

  @Test
  public void stopEndsEveryWaitForALockWhileTheRunIsPlanned() throws Exception {
    Path file = Files.writeString(file("test.hpl"), streamLoad("", "").hpl());
    List<String> arguments = new ArrayList<>(List.of(HopDriver.class.getName(), "stop"));
    arguments.addAll(Hosts.assignments(Hosts.parameters(database)));
    arguments.add(file.toString());
    try (Connection gate = database.open()) {
      gate.setAutoCommit(false);
      gate.createStatement().execute("LOCK source");
      Run run = Hosts.hop().java(arguments);
      // The Input waits for itself, and for the loader that asks for its fields.
      String waiting =
          "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'source'::regclass";
      while (run.isAlive() && !database.value(waiting).equals("2")) {
        Thread.sleep(50);
      }
      Files.delete(file);

      assertThat(Hosts.failed(run.await()))
          .contains("was stopped")
          .doesNotContainIgnoringCase("timeout");
    }
  }
}
