package org.ladle.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.ladle.core.Messages;
import org.ladle.kettle.LadleMeta;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** The checkout and its steps, found by looking, so that a new module is covered by itself. */
final class Project {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final Path RELEASED = ROOT.resolve("checks/src/test/released");

  private Project() {}

  static List<Path> files(Path folder, String suffix) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The folders of all modules, as the root pom lists them. */
  static List<Path> modules() {
    return Pattern.compile("<module>(.+)</module>")
        .matcher(read(ROOT.resolve("pom.xml")))
        .results()
        .map(found -> ROOT.resolve(found.group(1)))
        .toList();
  }

  /** The class folders of the Kettle adapter and of all steps. */
  static List<Path> kettleClassFolders() {
    return modules().stream()
        .filter(module -> module.toString().matches(".*(hosts.(common|dialog|kettle)|-step)"))
        .map(module -> module.resolve("target/classes"))
        .toList();
  }

  /** The names of the classes that bind a step to Kettle. */
  static List<String> metaClasses() {
    List<String> names = new ArrayList<>();
    for (ClassNode type : ClassPath.read(kettleClassFolders())) {
      if (type.superName.equals(Type.getInternalName(LadleMeta.class))) {
        names.add(Type.getObjectType(type.name).getClassName());
      }
    }
    return names;
  }

  static List<LadleMeta> metas() {
    List<LadleMeta> metas = new ArrayList<>();
    for (String name : metaClasses()) {
      try {
        metas.add((LadleMeta) Class.forName(name).getConstructor().newInstance());
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    // Loading a meta class made the texts follow Kettle, which is not here.
    Messages.follow(() -> Locale.US);
    return metas;
  }

  /** The jars of the PDI that PDI_HOME names. Without one, the calling test is skipped. */
  static List<Path> pdiJars(String skipped) {
    String home = System.getenv().getOrDefault("PDI_HOME", "");
    if (home.isBlank()) {
      System.out.println("PDI_HOME is not set: skipped " + skipped + ".");
    }
    assumeTrue(!home.isBlank());
    List<Path> jars = new ArrayList<>(files(Path.of(home, "lib"), ".jar"));
    assertThat(jars).as("jars in %s/lib", home).isNotEmpty();
    jars.addAll(files(Path.of(home, "libswt", "linux", "x86_64"), ".jar"));
    return jars;
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
