package org.ladle.assembly;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.ladle.assembly.Run.Outcome;

/** Runs a {@link Flow} on one of the hosts. */
enum Runner {
  HOP {
    @Override
    Run start(Flow flow, Map<String, String> parameters, String... options) throws IOException {
      String configuration = flow.isTransactional() ? "transactional" : "local";
      return Hosts.hop().start(configuration, file(".hpl", flow.hpl()), parameters, options);
    }

    @Override
    Outcome drive(String command, Flow flow, Map<String, String> parameters) throws Exception {
      List<String> arguments = new ArrayList<>(List.of(HopDriver.class.getName(), command));
      arguments.addAll(Hosts.assignments(parameters));
      arguments.add(file(".hpl", flow.hpl()).toString());
      return Hosts.hop().java(arguments).await();
    }
  },
  KETTLE {
    @Override
    Run start(Flow flow, Map<String, String> parameters, String... options) throws IOException {
      return Hosts.pdi().start(file(".ktr", flow.ktr()), parameters, options);
    }

    @Override
    Outcome drive(String command, Flow flow, Map<String, String> parameters) throws Exception {
      List<String> arguments = new ArrayList<>(List.of(command));
      arguments.addAll(Hosts.assignments(parameters));
      arguments.add(file(".ktr", flow.ktr()).toString());
      return Hosts.driveKettle(arguments);
    }
  };

  /** For a test that is too long to run twice: Kettle where there is one, else Hop. */
  static Runner best() {
    return Pdi.installation().isPresent() ? KETTLE : HOP;
  }

  abstract Run start(Flow flow, Map<String, String> parameters, String... javaOptions)
      throws IOException;

  /**
   * Does what only the editor offers: {@code preview}, or {@code review} for Verify, SQL and
   * Impact.
   */
  abstract Outcome drive(String command, Flow flow, Map<String, String> parameters)
      throws Exception;

  private static Path file(String ending, String xml) throws IOException {
    return Files.writeString(Hosts.folder("flow").resolve("test" + ending), xml);
  }
}
