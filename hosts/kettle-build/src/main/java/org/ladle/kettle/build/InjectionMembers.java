package org.ladle.kettle.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ladle.core.Messages;
import org.ladle.core.setting.Form;
import org.ladle.core.step.Step;
import org.ladle.host.InjectedSetting;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Adds what metadata injection needs to a module's compiled meta classes, from their declarations:
 * an annotated field for each {@link InjectedSetting}, and its label in each language.
 */
public final class InjectionMembers {
  /** The hosts' annotations differ only in their names. */
  private enum Host {
    KETTLE("org/pentaho/di", "Step"),
    HOP("org/apache/hop", "Transform");

    final String step;
    final String supported;
    final String injection;

    Host(String root, String step) {
      this.step = "L" + root + "/core/annotations/" + step + ";";
      this.supported = "L" + root + "/core/injection/InjectionSupported;";
      this.injection = "L" + root + "/core/injection/Injection;";
    }
  }

  private InjectionMembers() {}

  /** The one argument is the folder of classes, which must also be on the class path. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Files.createDirectories(Path.of(arguments[0])))) {
      files = all.filter(file -> file.toString().endsWith(".class")).sorted().toList();
    }
    for (Path file : files) {
      ClassNode type = new ClassNode();
      new ClassReader(Files.readAllBytes(file)).accept(type, 0);
      for (Host host : Host.values()) {
        if (has(type.visibleAnnotations, host.step)) {
          complete(host, type, file);
        }
      }
    }
  }

  private static void complete(Host host, ClassNode type, Path file)
      throws IOException, ReflectiveOperationException {
    Step step = stepOf(type);
    String prefix = step.id() + ".injection.";
    addMembers(host, type, InjectedSetting.of(step.form()), prefix);
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    Files.write(file, writer.toByteArray());
    for (Locale locale : Messages.LOCALES) {
      Messages.follow(() -> locale);
      addLabels(
          file.resolveSibling("messages/messages_" + locale + ".properties"), step.form(), prefix);
    }
  }

  /** The step that the meta's constructor makes. Making the meta itself would start its host. */
  private static Step stepOf(ClassNode meta) throws ReflectiveOperationException {
    for (MethodNode method : meta.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (method.name.equals("<init>") && instruction.getOpcode() == Opcodes.NEW) {
          String name = Type.getObjectType(((TypeInsnNode) instruction).desc).getClassName();
          return Class.forName(name).asSubclass(Step.class).getConstructor().newInstance();
        }
      }
    }
    throw new IllegalStateException(meta.name + " must pass a new step to its superclass");
  }

  private static void addMembers(
      Host host, ClassNode type, List<InjectedSetting> points, String prefix) {
    // An incremental build finds the members of the build before.
    type.visibleAnnotations.removeIf(annotation -> annotation.desc.equals(host.supported));
    type.fields.removeIf(
        field ->
            has(field.visibleAnnotations, host.injection)
                || points.stream().anyMatch(point -> point.member().equals(field.name)));
    type.methods.removeIf(method -> has(method.visibleAnnotations, host.injection));

    List<String> groups =
        points.stream()
            .map(InjectedSetting::group)
            .filter(group -> !group.isEmpty())
            .distinct()
            .toList();
    type.visibleAnnotations.add(
        annotation(host.supported, "localizationPrefix", prefix, "groups", groups));
    for (InjectedSetting point : points) {
      boolean column = !point.group().isEmpty();
      String descriptor = Type.getDescriptor(column ? String[].class : String.class);
      FieldNode field = new FieldNode(Opcodes.ACC_PUBLIC, point.member(), descriptor, null, null);
      // An empty cell keeps its place in a column; an empty optional value leaves the template's.
      List<AnnotationNode> injection =
          List.of(
              annotation(
                  host.injection,
                  "name",
                  point.key(),
                  "group",
                  point.group(),
                  "convertEmpty",
                  column || point.isRequired()));
      type.fields.add(field);
      if (column || !point.isRequired()) {
        field.visibleAnnotations = injection;
      } else {
        MethodNode setter = setter(type, field);
        setter.visibleAnnotations = injection;
        type.methods.add(setter);
      }
    }
  }

  /** Stores an empty value as "", since a field that is null counts as not injected. */
  private static MethodNode setter(ClassNode type, FieldNode field) {
    MethodNode setter =
        new MethodNode(Opcodes.ACC_PUBLIC, "set" + field.name, "(" + field.desc + ")V", null, null);
    setter.visitVarInsn(Opcodes.ALOAD, 0);
    setter.visitVarInsn(Opcodes.ALOAD, 1);
    setter.visitLdcInsn("");
    setter.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        "java/util/Objects",
        "toString",
        "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/String;",
        false);
    setter.visitFieldInsn(Opcodes.PUTFIELD, type.name, field.name, field.desc);
    setter.visitInsn(Opcodes.RETURN);
    setter.visitMaxs(3, 2);
    return setter;
  }

  private static void addLabels(Path bundle, Form form, String prefix) throws IOException {
    Set<String> lines = new LinkedHashSet<>(Files.readAllLines(bundle));
    lines.removeIf(line -> line.startsWith(prefix));
    for (InjectedSetting point : InjectedSetting.of(form)) {
      if (!point.group().isEmpty()) {
        lines.add(prefix + point.group() + "=" + literal(point.groupLabel(form)));
      }
      lines.add(prefix + point.key() + "=" + literal(point.label(form)));
    }
    Files.writeString(bundle, String.join("\n", lines) + "\n");
  }

  /** The hosts pass their texts through MessageFormat. */
  private static String literal(String label) {
    return label.replace("\\", "\\\\").replace("'", "''").replace("{", "'{'");
  }

  private static AnnotationNode annotation(String descriptor, Object... namesAndValues) {
    AnnotationNode annotation = new AnnotationNode(descriptor);
    annotation.values = List.of(namesAndValues);
    return annotation;
  }

  private static boolean has(@Nullable List<AnnotationNode> annotations, String descriptor) {
    return annotations != null && annotations.stream().anyMatch(a -> a.desc.equals(descriptor));
  }
}
