package org.ladle.checks;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Finds where code that was compiled against the signatures would not link to the real classes. */
final class SignatureCheck {
  private static final int KIND = Opcodes.ACC_INTERFACE | Opcodes.ACC_ANNOTATION | Opcodes.ACC_ENUM;
  private static final int VISIBLE = Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED;

  private final ClassPath compiled;
  private final ClassPath real;
  private final Set<String> faults = new TreeSet<>();

  /** Both class paths hold Ladle's own classes as well. */
  SignatureCheck(ClassPath compiled, ClassPath real) {
    this.compiled = compiled;
    this.real = real;
  }

  Set<String> faults(List<ClassNode> signatures, List<ClassNode> ours) {
    for (ClassNode signature : signatures) {
      real.find(signature.name)
          .ifPresentOrElse(
              type -> compare(signature, type), () -> faults.add("no class " + signature.name));
    }
    for (ClassNode type : ours) {
      checkInheritance(type);
      checkAnnotations(type.visibleAnnotations);
      type.fields.forEach(field -> checkAnnotations(field.visibleAnnotations));
      type.methods.forEach(method -> method.instructions.forEach(this::checkUse));
    }
    return faults;
  }

  private void compare(ClassNode signature, ClassNode type) {
    require((signature.access & KIND) == (type.access & KIND), "class or interface " + type.name);
    List<String> supertypes = real.hierarchy(type.name).stream().map(t -> t.name).toList();
    Stream.concat(Stream.of(signature.superName), signature.interfaces.stream())
        .forEach(
            parent ->
                require(
                    supertypes.contains(parent), "no supertype " + parent + " of " + type.name));
    for (FieldNode field : signature.fields) {
      if (has(field.access, VISIBLE)) {
        checkField(type.name, field.name, field.desc, has(field.access, Opcodes.ACC_STATIC))
            .ifPresent(
                found ->
                    require(
                        Objects.equals(found.value, field.value),
                        "constant " + type.name + "." + field.name));
      }
    }
    for (MethodNode method : signature.methods) {
      // The compiler adds a constructor to a class that shows none; using it is checked.
      if (has(method.access, VISIBLE) && !(method.name + method.desc).equals("<init>()V")) {
        String place = type.name + "." + method.name;
        checkMethod(type.name, method.name, method.desc, has(method.access, Opcodes.ACC_STATIC))
            .ifPresent(
                found -> {
                  require(
                      Set.copyOf(found.exceptions).equals(Set.copyOf(method.exceptions)),
                      "throws of " + place);
                  require(
                      Objects.equals(found.annotationDefault, method.annotationDefault),
                      "default of " + place);
                  require(
                      has(found.access, Opcodes.ACC_PUBLIC)
                          || !has(method.access, Opcodes.ACC_PUBLIC),
                      "not public " + place);
                });
      }
    }
  }

  private void checkInheritance(ClassNode type) {
    for (MethodNode method : type.methods) {
      if (!method.name.startsWith("<")
          && !has(method.access, Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)) {
        List<MethodNode> overridden = inherited(real, type, method);
        String place = type.name + "." + method.name;
        boolean meant = !inherited(compiled, type, method).isEmpty();
        require(!meant || !overridden.isEmpty(), "overrides nothing " + place);
        require(meant || overridden.isEmpty(), "overrides by accident " + place);
        require(
            overridden.stream().noneMatch(m -> has(m.access, Opcodes.ACC_FINAL)),
            "overrides a final method " + place);
      }
    }
    real.find(type.superName)
        .ifPresent(
            parent ->
                require(
                    !has(parent.access, Opcodes.ACC_FINAL) || has(parent.access, Opcodes.ACC_ENUM),
                    "final class " + parent.name));
    if (!has(type.access, Opcodes.ACC_ABSTRACT)) {
      real.hierarchy(type.name).stream()
          .flatMap(parent -> parent.methods.stream())
          .filter(method -> has(method.access, Opcodes.ACC_ABSTRACT))
          .forEach(
              method ->
                  require(
                      real.methods(type.name, method.name, method.desc).stream()
                          .anyMatch(m -> !has(m.access, Opcodes.ACC_ABSTRACT)),
                      "abstract method left " + type.name + "." + method.name));
    }
  }

  private static List<MethodNode> inherited(ClassPath path, ClassNode type, MethodNode method) {
    return path.methods(type.name, method.name, method.desc).stream()
        .skip(1)
        .filter(m -> has(m.access, VISIBLE))
        .toList();
  }

  private void checkAnnotations(List<AnnotationNode> annotations) {
    for (AnnotationNode use : annotations == null ? List.<AnnotationNode>of() : annotations) {
      String name = Type.getType(use.desc).getInternalName();
      List<Object> values = use.values == null ? List.of() : use.values;
      List<Object> given =
          IntStream.range(0, values.size() / 2).mapToObj(i -> values.get(2 * i)).toList();
      List<MethodNode> elements = real.find(name).map(type -> type.methods).orElse(List.of());
      require(real.find(name).isPresent(), "no class " + name);
      given.forEach(
          element ->
              require(
                  elements.stream().anyMatch(m -> m.name.equals(element)),
                  "no element " + name + "." + element));
      elements.forEach(
          m ->
              require(
                  m.annotationDefault != null || given.contains(m.name),
                  "element not given " + name + "." + m.name));
    }
  }

  private void checkUse(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      checkCall(
          call.owner, call.name, call.desc, call.getOpcode() == Opcodes.INVOKESTATIC, call.itf);
    } else if (instruction instanceof FieldInsnNode access && isChecked(access.owner)) {
      checkField(access.owner, access.name, access.desc, access.getOpcode() <= Opcodes.PUTSTATIC);
    } else if (instruction instanceof TypeInsnNode use
        && use.getOpcode() == Opcodes.NEW
        && isChecked(use.desc)) {
      require(
          real.find(use.desc).filter(type -> !has(type.access, Opcodes.ACC_ABSTRACT)).isPresent(),
          "cannot create " + use.desc);
    } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
      for (Object argument : lambda.bsmArgs) {
        if (argument instanceof Handle target && target.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          checkCall(
              target.getOwner(),
              target.getName(),
              target.getDesc(),
              target.getTag() == Opcodes.H_INVOKESTATIC,
              target.isInterface());
        }
      }
    }
  }

  private void checkCall(
      String owner, String name, String descriptor, boolean isStatic, boolean onInterface) {
    if (isChecked(owner)) {
      checkMethod(owner, name, descriptor, isStatic);
      real.find(owner)
          .ifPresent(
              type ->
                  require(
                      has(type.access, Opcodes.ACC_INTERFACE) == onInterface,
                      "class or interface " + owner));
    }
  }

  private Optional<MethodNode> checkMethod(
      String owner, String name, String descriptor, boolean isStatic) {
    Optional<MethodNode> found = real.methods(owner, name, descriptor).stream().findFirst();
    checkMember(found.map(method -> method.access), owner, name + descriptor, isStatic);
    return found;
  }

  private Optional<FieldNode> checkField(
      String owner, String name, String descriptor, boolean isStatic) {
    Optional<FieldNode> found = real.field(owner, name, descriptor);
    checkMember(found.map(field -> field.access), owner, name, isStatic);
    return found;
  }

  private void checkMember(
      Optional<Integer> access, String owner, String member, boolean isStatic) {
    require(
        access.filter(flags -> isOurs(owner) || has(flags, VISIBLE)).isPresent(),
        "no member " + owner + "." + member);
    access.ifPresent(
        flags ->
            require(
                has(flags, Opcodes.ACC_STATIC) == isStatic,
                "static or not " + owner + "." + member));
  }

  /** Ladle's own classes too, as a member may be inherited from the host. */
  private boolean isChecked(String owner) {
    return owner.startsWith("org/pentaho/")
        || owner.startsWith("org/apache/hop/")
        || owner.startsWith("org/eclipse/")
        || (isOurs(owner) && real.find(owner).isPresent());
  }

  private static boolean isOurs(String owner) {
    return owner.startsWith("org/ladle/");
  }

  private void require(boolean holds, String fault) {
    if (!holds) {
      faults.add(fault);
    }
  }

  private static boolean has(int access, int flags) {
    return (access & flags) != 0;
  }
}
