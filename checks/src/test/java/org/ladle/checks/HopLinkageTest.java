package org.ladle.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeFalse;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.Test;
import org.objectweb.asm.tree.ClassNode;

/** The Hop adapter is compiled against the oldest Hop that it serves, and must link to the rest. */
public class HopLinkageTest {
  private static final Path OLDEST = Path.of("target/hop/oldest");
  private static final Path NEWER = Path.of("target/hop/newer");
  private static final Path ADAPTER = Project.ROOT.resolve("hosts/hop/target/classes");
  private static final Pattern HOP_CLASS = Pattern.compile("org/apache/hop/[\\w/$]+");
  private static final String SELECTION = "org/apache/hop/ui/core/widget/MetaSelectionLine";

  @Test
  public void adapterLinksToANewerHop() throws IOException {
    assertThat(faults(NEWER, List.of())).isEmpty();
  }

  @Test
  public void adapterLinksToTheInstalledHop() throws IOException {
    String home = System.getenv().getOrDefault("HOP_HOME", "");
    assumeFalse("HOP_HOME is not set", home.isBlank());
    assertThat(faults(Path.of(home, "lib"), List.of())).isEmpty();
  }

  @Test
  public void toolBarOfAConnectionMayBeAnyControlAsItIsFromHop218() throws IOException {
    assertThat(faultsIfAControlIsReturnedBy("getwToolBar")).isEmpty();
  }

  @Test
  public void changedReturnTypeIsFound() throws IOException {
    assertThat(faultsIfAControlIsReturnedBy("getComboWidget"))
        .containsExactly(
            "no member " + SELECTION + ".getComboWidget()Lorg/eclipse/swt/custom/CCombo;");
  }

  private Set<String> faultsIfAControlIsReturnedBy(String name) throws IOException {
    try (URLClassLoader hop = jars(NEWER)) {
      ClassNode changed = new ClassPath(List.of(), hop).find(SELECTION).orElseThrow();
      changed.methods.stream()
              .filter(method -> method.name.equals(name))
              .findAny()
              .orElseThrow()
              .desc =
          "()Lorg/eclipse/swt/widgets/Control;";
      return faults(NEWER, List.of(changed));
    }
  }

  private Set<String> faults(Path folder, List<ClassNode> changed) throws IOException {
    List<ClassNode> ours = ClassPath.read(List.of(ADAPTER));
    assertThat(ours).as("classes in %s", ADAPTER).isNotEmpty();
    try (URLClassLoader oldest = jars(OLDEST);
        URLClassLoader hop = jars(folder)) {
      ClassPath real = new ClassPath(changed, hop);
      Set<String> faults =
          new TreeSet<>(
              new SignatureCheck(new ClassPath(List.of(), oldest), real).faults(List.of(), ours));
      namedClasses().stream()
          .filter(name -> real.find(name).isEmpty())
          .forEach(name -> faults.add("no class " + name));
      return faults;
    }
  }

  /** Also those that stand only in a cast, a catch, a class literal or a descriptor. */
  private static List<String> namedClasses() throws IOException {
    List<String> names = new ArrayList<>();
    for (Path file : Project.files(ADAPTER, ".class")) {
      HOP_CLASS
          .matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
          .results()
          .forEach(found -> names.add(found.group()));
    }
    return names;
  }

  /** Ladle's classes, SWT and the JDK come from the test's own class path. */
  private URLClassLoader jars(Path folder) throws IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : Project.files(folder, ".jar")) {
      jars.add(jar.toUri().toURL());
    }
    assertThat(jars).as("jars in %s", folder).isNotEmpty();
    return new URLClassLoader(jars.toArray(URL[]::new), getClass().getClassLoader());
  }
}
