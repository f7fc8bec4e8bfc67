package org.ladle.assembly;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The files that this module's build makes. Maven names their folder and version. */
enum Built {
  KETTLE_ZIP("ladle-kettle-%s.zip"),
  HOP_ZIP("ladle-hop-%s.zip"),
  OWN_JAR("ladle-assembly-%s.jar");

  private final String name;

  Built(String name) {
    this.name = name;
  }

  static Path folder() {
    return Path.of(property("ladle.target"));
  }

  static String version() {
    return property("ladle.version");
  }

  Path path() {
    return folder().resolve(name.formatted(version()));
  }

  void unzipInto(Path folder) throws IOException {
    try (ZipFile zip = new ZipFile(path().toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.isDirectory()) {
          Path file = folder.resolve(entry.getName());
          Files.createDirectories(file.getParent());
          try (InputStream content = zip.getInputStream(entry)) {
            Files.copy(content, file);
          }
        }
      }
    }
  }

  private static String property(String key) {
    return Objects.requireNonNull(System.getProperty(key), key + " is not set. Run through Maven.");
  }
}
