package org.ladle.assembly;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A file {@code NAME.expected} below samples/: what to run, and what must come of it. */
record Sample(Path file) {
  static final Path FOLDER = Built.folder().resolve("../../samples").normalize();

  /** One line of the file, with the indented lines below it. */
  record Line(String verb, String text, List<String> rows) {
    boolean startsHost() {
      return verb.equals("run") || verb.equals("fails");
    }

    List<String> words() {
      return List.of(text.split(" +"));
    }
  }

  static List<Sample> all() {
    return files(".expected").stream().map(Sample::new).toList();
  }

  /** All, or those whose name holds the system property {@code ladle.sample}. */
  static List<Sample> selected() {
    String part = System.getProperty("ladle.sample", "");
    return all().stream().filter(sample -> sample.toString().contains(part)).toList();
  }

  static List<Path> files(String... endings) {
    try (Stream<Path> files = Files.walk(FOLDER)) {
      return files
          .filter(f -> Stream.of(endings).anyMatch(f.toString()::endsWith))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A file's name below samples/, as {@link Host#sample} takes it. */
  static String name(Path file) {
    return FOLDER.relativize(file).toString().replace('\\', '/');
  }

  static Path twin(Path transformation) {
    return Path.of(transformation.toString().replaceFirst("\\.\\w+$", ".hpl"));
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Line> lines() {
    List<Line> lines = new ArrayList<>();
    for (String line :
        read(file).lines().filter(l -> !l.isBlank() && !l.startsWith("#")).toList()) {
      if (line.startsWith("  ")) {
        lines.get(lines.size() - 1).rows().add(line.substring(2));
      } else {
        String[] parts = line.split(" ", 2);
        lines.add(new Line(parts[0], parts[1], new ArrayList<>()));
      }
    }
    return lines;
  }

  Path beside(String name) {
    return file.resolveSibling(name).normalize();
  }

  /** The transformations and jobs that it starts. */
  List<Path> started() {
    return lines().stream().filter(Line::startsHost).map(l -> beside(l.words().get(0))).toList();
  }

  boolean hasTwins() {
    return started().stream().allMatch(f -> f.toString().endsWith(".ktr") && Files.exists(twin(f)));
  }

  @Override
  public String toString() {
    return name(file).replace(".expected", "");
  }
}
