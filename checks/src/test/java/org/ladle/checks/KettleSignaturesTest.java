package org.ladle.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.Test;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

public class KettleSignaturesTest {
  private static final String BASE_STEP = "org/pentaho/di/trans/step/BaseStep";

  private final List<ClassNode> signatures = signatures();
  private final List<ClassNode> ours = ClassPath.read(Project.kettleClassFolders());

  @Test
  public void signaturesAndTheirUsesFitTheRealJars() throws IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : Project.pdiJars("the check of hosts/kettle-api against Kettle's jars")) {
      jars.add(jar.toUri().toURL());
    }
    try (var pdi =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThat(faults(List.of(), pdi)).isEmpty();
    }
  }

  @Test
  public void everyStepModuleIsCovered() {
    List<String> written =
        Project.modules().stream()
            .flatMap(module -> Project.files(module.resolve("src/main"), ".java").stream())
            .filter(file -> Project.read(file).contains("import org.ladle.kettle.LadleMeta;"))
            .filter(file -> file.getParent().endsWith("kettle"))
            .map(file -> file.getFileName().toString().replace(".java", ""))
            .toList();
    assertThat(Project.metaClasses())
        .map(name -> name.substring(name.lastIndexOf('.') + 1))
        .contains("FilterMeta")
        .containsExactlyInAnyOrderElementsOf(written);
  }

  @Test
  public void missingMemberIsFound() {
    assertThat(faultsIf(BASE_STEP, type -> method(type, "getRow").name = "nextRow"))
        .contains("no member " + BASE_STEP + ".getRow()[Ljava/lang/Object;");
  }

  @Test
  public void staticMemberIsFound() {
    assertThat(faultsIf(BASE_STEP, type -> method(type, "stopAll").access |= Opcodes.ACC_STATIC))
        .contains("static or not " + BASE_STEP + ".stopAll()V");
  }

  @Test
  public void classInPlaceOfAnInterfaceIsFound() {
    String rowSet = "org/pentaho/di/core/RowSet";
    assertThat(faultsIf(rowSet, type -> type.access &= ~Opcodes.ACC_INTERFACE))
        .contains("class or interface " + rowSet);
  }

  @Test
  public void otherConstantIsFound() {
    String results = "org/pentaho/di/core/CheckResultInterface";
    assertThat(faultsIf(results, type -> type.fields.get(0).value = 7))
        .contains("constant " + results + ".TYPE_RESULT_OK");
  }

  @Test
  public void otherAnnotationDefaultIsFound() {
    String step = "org/pentaho/di/core/annotations/Step";
    assertThat(faultsIf(step, type -> method(type, "image").annotationDefault = "x.svg"))
        .contains("default of " + step + ".image");
  }

  @Test
  public void overrideOfNothingIsFound() {
    assertThat(faultsIf(BASE_STEP, type -> method(type, "init").desc = "()Z"))
        .contains("overrides nothing org/ladle/kettle/RunningStep.init");
  }

  @Test
  public void abstractMethodThatIsLeftIsFound() {
    MethodNode added =
        new MethodNode(Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT, "more", "()V", null, null);
    assertThat(faultsIf("org/pentaho/di/trans/step/StepInterface", type -> type.methods.add(added)))
        .contains("abstract method left org/ladle/kettle/RunningStep.more");
  }

  /** The faults that a change to one class adds, with the signatures standing in for Kettle. */
  private Set<String> faultsIf(String changed, Consumer<ClassNode> change) {
    assumeTrue("The pentaho profile has no signatures", !signatures.isEmpty());
    ClassLoader loader = getClass().getClassLoader();
    List<ClassNode> kettle = signatures();
    kettle.stream().filter(type -> type.name.equals(changed)).forEach(change);
    Set<String> faults = faults(kettle, loader);
    faults.removeAll(faults(signatures, loader));
    return faults;
  }

  private Set<String> faults(List<ClassNode> kettle, ClassLoader jars) {
    List<ClassNode> given = new ArrayList<>(ours);
    given.addAll(
        ClassPath.read(
            List.of(
                Project.ROOT.resolve("core/target/classes"),
                Project.ROOT.resolve("database/target/classes"))));
    ClassPath compiled = new ClassPath(given, getClass().getClassLoader());
    given.addAll(kettle);
    return new SignatureCheck(compiled, new ClassPath(given, jars))
        .faults(signatures, ours.stream().filter(KettleSignaturesTest::isForKettle).toList());
  }

  private static boolean isForKettle(ClassNode type) {
    return type.name.contains("/kettle/");
  }

  private static List<ClassNode> signatures() {
    return ClassPath.read(List.of(Project.ROOT.resolve("hosts/kettle-api/target/classes")));
  }

  private static MethodNode method(ClassNode type, String name) {
    return type.methods.stream().filter(method -> method.name.equals(name)).findAny().orElseThrow();
  }
}
